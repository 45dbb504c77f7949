import eu.europa.esig.dss.model.*;
import java.nio.file.*;
import java.security.Security;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.pdfbox.pdmodel.*;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Signed files pass both ways between the program and EU DSS.
 *
 * <p>Arguments: the program, a directory for the files, and a pattern that the names of the cases
 * to run must contain. A name is FORM/LEVEL/CASE, such as pades/LT/extended.
 */
public class EuDss {
    interface Case {
        void run(Path file) throws Exception;
    }

    static String program;
    static Path directory;
    static Pattern wanted;
    static Authority authority;
    static Authority.Holder clara;
    static Peer dss;
    static int passed, failed;

    public static void main(String[] arguments) throws Exception {
        Security.insertProviderAt(new BouncyCastleProvider(), 1);
        program = arguments[0];
        directory = Path.of(arguments[1]);
        wanted = Pattern.compile(arguments[2]);
        writeDocuments();
        try (var opened = new Authority(directory)) {
            authority = opened;
            dss = new Peer(authority);
            authority.issue("anna", "K-283", true);
            authority.issue("borys", "K-283", false);
            Files.write(directory.resolve("ca.crl"), authority.crl());
            clara = authority.issue("clara", "K-283", false);
            for (Form form : Form.ALL) {
                for (Level level : Level.values()) {
                    cases(form, level);
                }
            }
            Variants.run();
        }
        System.out.println(passed + " cases passed, " + failed + " failed");
        System.exit(failed == 0 && passed > 0 ? 0 : 1);
    }

    static void cases(Form form, Level level) {
        check(form, level, "one-signer", file -> {
            sign(form, level, "anna", null, file);
            bothPass(file, form, level, 1);
        });
        check(form, level, "two-signers", file -> {
            sign(form, level, "anna", null, file);
            sign(form, level, "borys", file, file);
            bothPass(file, form, level, 2);
        });
        if (level != Level.B) {
            check(form, level, "extended", file -> {
                sign(form, Level.B, "anna", null, file);
                sign(form, Level.B, "borys", file, file);
                extend(form, level, file);
                bothPass(file, form, level, 2);
            });
        }
        if (level == Level.B || level == Level.LT) {
            check(form, level, "dss-adds", file -> {
                sign(form, level, "anna", null, file);
                var parameters = form.parameters(level);
                if (form.detached()) {
                    parameters.setDetachedContents(List.of(document(form)));
                }
                // DSS makes each detached XML signature a file of its own.
                boolean apart = form.name().equals("xades-detached");
                var input = apart ? document(form) : new InMemoryDocument(Files.readAllBytes(file));
                dss.sign(form, parameters, clara, input).save(file.toString());
                validate(file, form, level, apart ? 1 : 2);
            });
        }
        if (level == Level.LTA) {
            check(form, level, "step-by-step", file -> {
                sign(form, Level.B, "anna", null, file);
                for (Level next : List.of(Level.T, Level.LT, Level.LTA, Level.LTA)) {
                    extend(form, next, file);
                }
                bothPass(file, form, level, 1);
            });
            check(form, level, "dss-signs", file -> {
                dss.sign(form, form.parameters(level), clara, document(form)).save(file.toString());
                validate(file, form, level, 1);
                extend(form, level, file);
                bothPass(file, form, level, 1);
            });
        }
    }

    static void check(Form form, Level level, String what, Case body) {
        String name = form.name() + "/" + level + "/" + what;
        if (!wanted.matcher(name).find()) {
            return;
        }
        try {
            body.run(directory.resolve(name.replace('/', '.') + "." + form.extension()));
            passed++;
        } catch (Exception e) {
            System.out.println("FAILED " + name + ": " + e);
            failed++;
        }
    }

    static void bothPass(Path file, Form form, Level level, int signers) throws Exception {
        dss.judge(file, form, level, signers);
        validate(file, form, level, signers);
    }

    static DSSDocument document(Form form) {
        return new FileDocument(directory.resolve(form.documents().split(" ")[0]).toFile());
    }

    static void sign(Form form, Level level, String signer, Path earlier, Path file)
            throws Exception {
        String input = form.documents();
        if (earlier != null) {
            // A PDF is signed again as it was the first time.
            input = (form.detached() ? input + " " : "")
                    + (form.family().equals("PAdES") ? "" : "--add-to ") + earlier.getFileName();
        }
        run("%s %s --key %s.key --cert %3$s.cer %s --force -o %s"
                .formatted(form.command(), input, signer, options(level), file.getFileName()));
    }

    static void extend(Form form, Level level, Path file) throws Exception {
        run("extend %s %s %s --force -o %1$s"
                .formatted(file.getFileName(), options(level), content(form)));
    }

    /** Throws unless the program passes the file, with that many signers at the level. */
    static String validate(Path file, Form form, Level level, int signers) throws Exception {
        Files.write(directory.resolve("ca.crl"), authority.crl());
        String report = run("validate %s --json --trust ca.cer %s %s".formatted(
                file.getFileName(), level.selfContained() ? "" : "--crl ca.crl", content(form)));
        var atLevel = Pattern.compile("\"level\": ?\"" + level.option + "\"").matcher(report);
        if (atLevel.results().count() != signers) {
            throw new IllegalStateException("not " + signers + " at " + level + ": " + report);
        }
        return report;
    }

    static String content(Form form) {
        return form.detached() ? "--content " + form.documents() : "";
    }

    static String options(Level level) {
        return "--level " + level.option
                + (level == Level.B ? "" : " --tsa " + authority.url("/tsa"))
                + (level.selfContained() ? " --trust ca.cer --online --allow-private-addresses" : "");
    }

    static String run(String arguments) throws Exception {
        return run(arguments, 0);
    }

    /** What the program prints. It throws unless the status is this one. */
    static String run(String arguments, int status) throws Exception {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(List.of(arguments.trim().split(" +")));
        var builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().keySet().removeIf(name -> name.toLowerCase().endsWith("_proxy"));
        Process process = builder.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), "UTF-8");
        if (process.waitFor() != status) {
            throw new IllegalStateException("bincurve " + arguments + "\n" + output);
        }
        return output;
    }

    static void writeDocuments() throws Exception {
        Files.writeString(directory.resolve("doc.txt"), "Рахунок № 1\n");
        Files.writeString(directory.resolve("doc.xml"),
                "<order xmlns=\"urn:example:order\" xmlns:unused=\"urn:example:unused\""
                        + " xml:lang=\"uk\">\n <!-- note --><item Id=\"first\">Папір</item>\n</order>\n");
        try (var pdf = new PDDocument()) {
            pdf.addPage(new PDPage());
            pdf.save(directory.resolve("doc.pdf").toFile());
        }
    }
}
