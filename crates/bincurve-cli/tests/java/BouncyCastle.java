import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.ua.DSTU4145NamedCurves;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.DSTU7564Digest;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.signers.DSTU4145Signer;
import org.bouncycastle.jcajce.provider.asymmetric.util.ECUtil;
import org.bouncycastle.jce.interfaces.ECPrivateKey;
import org.bouncycastle.jce.interfaces.ECPublicKey;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jce.spec.ECParameterSpec;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/** Holds the program to Bouncy Castle on DSTU 4145. Arguments: the program, an empty directory. */
public class BouncyCastle {
    static final int[] DEGREES = {163, 167, 173, 179, 191, 233, 257, 307, 367, 431};
    static final String[] ORDERS = {"little", "big"};
    static final Random RANDOM = new Random(4145);

    static String program;
    static Path directory;
    static String where;
    static int checks;

    public static void main(String[] args) throws Exception {
        program = args[0];
        directory = Path.of(args[1]);
        Security.addProvider(new BouncyCastleProvider());
        for (int i = 0; i < DEGREES.length; i++) {
            String name = "dstu4145-m" + DEGREES[i] + "-pb";
            String oid = "1.2.804.2.1.1.1.1.3.1.1.2." + i;
            ECDomainParameters curve = DSTU4145NamedCurves.getByOID(new ASN1ObjectIdentifier(oid));

            where = name + ", its named key";
            KeyPair named = theirKey(new ECGenParameterSpec(oid));
            kupyna(named);
            documents(named);
            where = name + ", its explicit key";
            theirKey(explicit(curve, BigInteger.ONE));
            where = name + ", its key with another base point";
            theirKey(explicit(curve, new BigInteger(100, RANDOM)));

            where = name + ", our key";
            run("keygen --curve " + name + " --force -o key");
            run("pubkey key --force -o public");
            PublicKey key = publicKey(run("convert key --to spki --der"));
            signatures(privateKey(run("convert key --to pkcs8 --der --byte-order big")), key);
            forms(key);
        }
        System.out.println("Bouncy Castle agrees in " + checks + " checks on the ten curves");
    }

    static ECParameterSpec explicit(ECDomainParameters curve, BigInteger multiple) {
        var base = curve.getG().multiply(multiple).normalize();
        return new ECParameterSpec(curve.getCurve(), base, curve.getN(), curve.getH());
    }

    /** A key pair of Bouncy Castle's, used and rewritten by the program. */
    static KeyPair theirKey(AlgorithmParameterSpec curve) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("DSTU4145", "BC");
        generator.initialize(curve);
        KeyPair pair = generator.generateKeyPair();
        write("key", pair.getPrivate().getEncoded());
        write("public", pair.getPublic().getEncoded());
        signatures(pair.getPrivate(), pair.getPublic());
        forms(pair.getPublic());
        return pair;
    }

    /** Each form of the file `key` that Bouncy Castle reads, and what it writes back. */
    static void forms(PublicKey expected) throws Exception {
        BigInteger d = new BigInteger(new String(run("convert key --to raw")).trim(), 16);
        byte[] canonical = run("pubkey key");
        for (String form : new String[] {"", " --explicit"}) {
            for (String order : ORDERS) {
                String flags = " --der --byte-order " + order + form;
                PublicKey key = publicKey(run("convert key --to spki" + flags));
                check(same((ECPublicKey) key, (ECPublicKey) expected), "public key" + flags);
                write("copy", key.getEncoded());
                check(Arrays.areEqual(run("pubkey copy"), canonical), "public key back" + flags);
            }
            PrivateKey key = privateKey(run("convert key --to pkcs8 --der --byte-order big" + form));
            check(((ECPrivateKey) key).getD().equals(d), "private key" + form);
            write("message", new byte[] {1});
            check(verifies("big", expected, sign("big", key)), "private key's curve" + form);
            write("copy", key.getEncoded());
            check(Arrays.areEqual(run("pubkey copy"), canonical), "private key back" + form);
        }
    }

    static boolean same(ECPublicKey a, ECPublicKey b) {
        return a.getQ().equals(b.getQ()) && a.getParameters().getG().equals(b.getParameters().getG());
    }

    /** Both ways and in both byte orders, with the files `key` and `public` on our side. */
    static void signatures(PrivateKey secret, PublicKey key) throws Exception {
        for (String order : ORDERS) {
            newMessage();
            byte[] ours = run("sign --key key --byte-order " + order + " -o - message");
            check(verifies(order, key, ours), "our signature, " + order);
            write("signature", sign(order, secret));
            String verify = "verify --key public --sig signature --byte-order " + order + " message";
            check(start(verify).waitFor() == 0, "its signature, " + order);
            newMessage();
            check(start(verify).waitFor() == 1, "its signature of another message, " + order);
        }
    }

    /** The provider has no DSTU 4145 with Kupyna, so this joins its two low-level classes. */
    static void kupyna(KeyPair pair) throws Exception {
        DSTU4145Signer signer = new DSTU4145Signer();
        signer.init(false, ECUtil.generatePublicKeyParameter(pair.getPublic()));
        for (int bits : new int[] {256, 384, 512}) {
            byte[] digest = kupyna(bits, newMessage());
            byte[] raw = run("sign --key key --sig-format raw --byte-order big -o - message"
                + " --hash kupyna" + bits);
            int half = raw.length / 2;
            BigInteger s = new BigInteger(1, raw, 0, half), r = new BigInteger(1, raw, half, half);
            check(signer.verifySignature(digest, r, s), "Kupyna-" + bits);
        }
    }

    /** A certificate and a signed message of its making, under each OID of a signature. */
    static void documents(KeyPair pair) throws Exception {
        String[][] schemes = {
            {"3.1.1", "2.1", "little"}, {"3.1.1.1.1", "2.1", "big"},
            {"3.6.1.1", "2.2.1", "256"}, {"3.6.2.1", "2.2.2", "384"}, {"3.6.3.1", "2.2.3", "512"},
        };
        var name = new X500Name("CN=test");
        var date = new Time(new Date());
        var one = new ASN1Integer(1);
        for (String[] scheme : schemes) {
            ASN1Encodable algorithm = algorithm(scheme[0]), hash = algorithm(scheme[1]);
            var key = ASN1Primitive.fromByteArray(pair.getPublic().getEncoded());
            var tbs = sequence(one, algorithm, name, sequence(date, date), name, key);
            write("message", tbs.getEncoded());
            var bits = new DERBitString(signAs(scheme[2], pair.getPrivate()));
            var certificate = sequence(tbs, algorithm, bits);
            write("certificate", certificate.getEncoded());
            if (scheme[1].equals("2.1")) {
                // It knows these two OIDs, so it can say that the certificate is as they require.
                var file = Files.newInputStream(directory.resolve("certificate"));
                var factory = CertificateFactory.getInstance("X.509", "BC");
                factory.generateCertificate(file).verify(pair.getPublic(), "BC");
            }
            var process = start("verify-cert certificate --issuer certificate");
            check(process.waitFor() == 0, "its certificate under " + scheme[0]);

            newMessage();
            var signature = new DEROctetString(signAs(scheme[2], pair.getPrivate()));
            var signer = sequence(one, sequence(name, one), hash, algorithm, signature);
            var certificates = new DERTaggedObject(false, 0, new DERSet(certificate));
            var content = sequence(PKCSObjectIdentifiers.data);
            var body = sequence(one, new DERSet(hash), content, certificates, new DERSet(signer));
            var signed = sequence(PKCSObjectIdentifiers.signedData, new DERTaggedObject(0, body));
            write("signed", signed.getEncoded());
            process = start("verify-cms signed --content message --signatures-only");
            check(process.waitFor() == 0, "its signed message under " + scheme[0]);
        }
    }

    static DERSequence sequence(ASN1Encodable... fields) {
        return new DERSequence(fields);
    }

    static DERSequence algorithm(String arcs) {
        return sequence(new ASN1ObjectIdentifier("1.2.804.2.1.1.1.1." + arcs));
    }

    /** Signs with GOST 34.311 in a byte order, or little-endian with Kupyna of so many bits. */
    static byte[] signAs(String how, PrivateKey key) throws Exception {
        if (List.of(ORDERS).contains(how)) {
            return sign(how, key);
        }
        DSTU4145Signer signer = new DSTU4145Signer();
        signer.init(true, ECUtil.generatePrivateKeyParameter(key));
        byte[] message = Files.readAllBytes(directory.resolve("message"));
        BigInteger[] rs = signer.generateSignature(kupyna(Integer.parseInt(how), message));
        int half = (signer.getOrder().bitLength() + 7) / 8;
        BigInteger both = rs[1].shiftLeft(8 * half).or(rs[0]);
        byte[] raw = Arrays.reverse(BigIntegers.asUnsignedByteArray(2 * half, both));
        return new DEROctetString(raw).getEncoded();
    }

    static byte[] kupyna(int bits, byte[] message) {
        byte[] digest = new byte[bits / 8];
        Digest hash = new DSTU7564Digest(bits);
        hash.update(message, 0, message.length);
        hash.doFinal(digest, 0);
        return digest;
    }

    static Signature scheme(String order) throws Exception {
        return Signature.getInstance("GOST3411WITHDSTU4145" + (order.equals("big") ? "" : "LE"), "BC");
    }

    static byte[] sign(String order, PrivateKey key) throws Exception {
        Signature signer = scheme(order);
        signer.initSign(key);
        signer.update(Files.readAllBytes(directory.resolve("message")));
        return signer.sign();
    }

    static boolean verifies(String order, PublicKey key, byte[] signature) throws Exception {
        Signature verifier = scheme(order);
        verifier.initVerify(key);
        verifier.update(Files.readAllBytes(directory.resolve("message")));
        return verifier.verify(signature);
    }

    static PublicKey publicKey(byte[] der) throws Exception {
        return KeyFactory.getInstance("DSTU4145", "BC").generatePublic(new X509EncodedKeySpec(der));
    }

    static PrivateKey privateKey(byte[] der) throws Exception {
        return KeyFactory.getInstance("DSTU4145", "BC").generatePrivate(new PKCS8EncodedKeySpec(der));
    }

    static byte[] newMessage() throws Exception {
        byte[] message = new byte[RANDOM.nextInt(300)];
        RANDOM.nextBytes(message);
        write("message", message);
        return message;
    }

    static void write(String name, byte[] data) throws Exception {
        Files.write(directory.resolve(name), data);
    }

    static Process start(String line) throws Exception {
        List<String> command = new ArrayList<>(List.of(line.split(" ")));
        command.add(0, program);
        return new ProcessBuilder(command).directory(directory.toFile()).start();
    }

    /** The output of a call that must succeed. */
    static byte[] run(String line) throws Exception {
        Process process = start(line);
        byte[] output = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            String error = new String(process.getErrorStream().readAllBytes());
            throw new AssertionError(where + ": " + line + ": " + error);
        }
        return output;
    }

    static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(where + ": " + what);
        }
        checks++;
    }
}
