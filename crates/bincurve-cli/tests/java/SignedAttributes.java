import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.SignedData;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.DSTU7564Digest;
import org.bouncycastle.crypto.digests.GOST3411Digest;
import org.bouncycastle.crypto.signers.DSTU4145Signer;
import org.bouncycastle.jcajce.provider.asymmetric.util.ECUtil;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * Has Bouncy Castle check the signatures and digests of `sign-cms` with DSTU 4145 keys. Arguments:
 * the program, an empty directory.
 */
public class SignedAttributes {
    static final byte[] DOCUMENT = "a contract\n".getBytes();

    static String program;
    static Path directory;

    public static void main(String[] args) throws Exception {
        program = args[0];
        directory = Path.of(args[1]);
        Security.addProvider(new BouncyCastleProvider());
        Files.write(directory.resolve("doc"), DOCUMENT);
        int checks = 0;
        for (int degree : new int[] {163, 257, 431}) {
            run("keygen --curve dstu4145-m" + degree + "-pb --force -o key");
            run("make-cert --key key --subject CN=Signer --force -o cert");
            for (String hash : List.of("gost34311", "kupyna256", "kupyna384", "kupyna512")) {
                check(run("sign-cms --key key --cert cert --hash " + hash + " -o - doc"), hash);
                checks++;
            }
        }
        System.out.println("Bouncy Castle verifies " + checks + " signed messages");
    }

    static void check(byte[] message, String hash) throws Exception {
        var data = SignedData.getInstance(ContentInfo.getInstance(message).getContent());
        byte[] encoded = data.getCertificates().getObjectAt(0).toASN1Primitive().getEncoded();
        var certificate = CertificateFactory.getInstance("X.509", "BC")
                .generateCertificate(new ByteArrayInputStream(encoded));
        var signer = ASN1Sequence.getInstance(data.getSignerInfos().getObjectAt(0));
        var attributes = ASN1Set.getInstance((ASN1TaggedObject) signer.getObjectAt(3), false);

        byte[] stated = null;
        for (ASN1Encodable each : attributes) {
            var attribute = ASN1Sequence.getInstance(each);
            if (PKCSObjectIdentifiers.pkcs_9_at_messageDigest.equals(attribute.getObjectAt(0))) {
                stated = octets(ASN1Set.getInstance(attribute.getObjectAt(1)).getObjectAt(0));
            }
        }
        require(Arrays.areEqual(stated, digest(hash, DOCUMENT)), hash + ": the digest differs");

        // Little-endian r then s, reversed, is big-endian s then r.
        byte[] signature = Arrays.reverse(octets(signer.getObjectAt(5)));
        int half = signature.length / 2;
        var s = BigIntegers.fromUnsignedByteArray(signature, 0, half);
        var r = BigIntegers.fromUnsignedByteArray(signature, half, half);
        var verifier = new DSTU4145Signer();
        verifier.init(false, ECUtil.generatePublicKeyParameter(certificate.getPublicKey()));
        byte[] signed = digest(hash, attributes.getEncoded("DER"));
        require(verifier.verifySignature(signed, r, s), hash + ": the signature is refused");
        require(!verifier.verifySignature(stated, r, s), hash + ": it holds for another digest");
    }

    static byte[] octets(ASN1Encodable string) {
        return ASN1OctetString.getInstance(string).getOctets();
    }

    static byte[] digest(String hash, byte[] data) {
        Digest digest = hash.startsWith("kupyna")
                ? new DSTU7564Digest(Integer.parseInt(hash.substring("kupyna".length())))
                : new GOST3411Digest(defaultSBox());
        byte[] out = new byte[digest.getDigestSize()];
        digest.update(data, 0, data.length);
        digest.doFinal(out, 0);
        return out;
    }

    /** DKE No. 1, with a byte for each entry. */
    static byte[] defaultSBox() {
        byte[] packed = org.bouncycastle.asn1.ua.DSTU4145Params.getDefaultDKE();
        byte[] entries = new byte[2 * packed.length];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = (byte) (packed[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15);
        }
        return entries;
    }

    static byte[] run(String line) throws Exception {
        var command = new ArrayList<>(List.of(program));
        command.addAll(List.of(line.split(" ")));
        var process = new ProcessBuilder(command).directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        byte[] output = process.getInputStream().readAllBytes();
        require(process.waitFor() == 0, line + " failed");
        return output;
    }

    static void require(boolean holds, String failure) {
        if (!holds) {
            throw new AssertionError(failure);
        }
    }
}
