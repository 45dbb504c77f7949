import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.security.Signature;
import java.security.cert.*;
import java.security.spec.ECGenParameterSpec;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.*;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V1TBSCertificateGenerator;
import org.bouncycastle.asn1.x509.V2TBSCertListGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Each argument is a directory with the program's ca, request, cert, good.crl and revoked.crl,
 * which Java's own validator must judge rightly. For an ECDSA curve, Java then writes a request, a
 * certificate, a list and a bundle there.
 */
public class Certificates {
    static CertificateFactory factory;

    public static void main(String[] curves) throws Exception {
        // The JDK's own provider would come first, and find every signature false.
        Security.insertProviderAt(new BouncyCastleProvider(), 1);
        // Its default policy refuses m = 163.
        Security.setProperty("jdk.certpath.disabledAlgorithms", "");
        factory = CertificateFactory.getInstance("X.509", "BC");
        for (String curve : curves) {
            Path dir = Path.of(curve);
            check(dir);
            if (!curve.startsWith("dstu")) {
                write(dir, curve);
            }
        }
    }

    static InputStream open(Path dir, String name) throws Exception {
        return Files.newInputStream(dir.resolve(name));
    }

    static void check(Path dir) throws Exception {
        X509Certificate ca = (X509Certificate) factory.generateCertificate(open(dir, "ca"));
        X509Certificate cert = (X509Certificate) factory.generateCertificate(open(dir, "cert"));
        ca.verify(ca.getPublicKey());
        validate(ca, cert, factory.generateCRL(open(dir, "good.crl")));
        try {
            validate(ca, cert, factory.generateCRL(open(dir, "revoked.crl")));
            throw new AssertionError(dir + ": a revoked certificate passed");
        } catch (CertPathValidatorException error) {
            if (error.getReason() != CertPathValidatorException.BasicReason.REVOKED) {
                throw error;
            }
        }

        String pem = Files.readString(dir.resolve("request")).replaceAll("-----.*-----", "");
        CertificationRequest request = CertificationRequest.getInstance(Base64.getMimeDecoder().decode(pem));
        Signature verifier = Signature.getInstance(request.getSignatureAlgorithm().getAlgorithm().getId());
        verifier.initVerify(cert.getPublicKey());
        verifier.update(request.getCertificationRequestInfo().getEncoded("DER"));
        if (!verifier.verify(request.getSignature().getOctets())) {
            throw new AssertionError(dir + ": the request's signature is false");
        }
    }

    static void validate(X509Certificate ca, X509Certificate cert, CRL crl) throws Exception {
        PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(ca, null)));
        parameters.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(List.of(crl))));
        CertPathValidator.getInstance("PKIX", "SUN").validate(factory.generateCertPath(List.of(cert)), parameters);
    }

    static final AlgorithmIdentifier ALGORITHM = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);

    static void write(Path dir, String curve) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec(curve));
        KeyPair pair = generator.generateKeyPair();
        SubjectPublicKeyInfo key = SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded());
        X500Name name = new X500Name("C=UA,CN=Java");
        Time now = new Time(new Date());
        sign(dir, "java.csr", pair, new CertificationRequestInfo(name, key, null));

        V1TBSCertificateGenerator cert = new V1TBSCertificateGenerator();
        cert.setSerialNumber(new ASN1Integer(1));
        cert.setSignature(ALGORITHM);
        cert.setIssuer(name);
        cert.setSubject(name);
        cert.setStartDate(now);
        cert.setEndDate(now);
        cert.setSubjectPublicKeyInfo(key);
        sign(dir, "java.cer", pair, cert.generateTBSCertificate());

        V2TBSCertListGenerator crl = new V2TBSCertListGenerator();
        crl.setSignature(ALGORITHM);
        crl.setIssuer(name);
        crl.setThisUpdate(now);
        crl.addCRLEntry(new ASN1Integer(BigInteger.valueOf(200)), now, CRLReason.CERTIFICATE_HOLD.ordinal());
        sign(dir, "java.crl", pair, crl.generateTBSCertList());

        var chain = List.of(factory.generateCertificate(open(dir, "cert")), factory.generateCertificate(open(dir, "ca")));
        Files.write(dir.resolve("java.p7b"), factory.generateCertPath(chain).getEncoded("PKCS7"));
    }

    static void sign(Path dir, String name, KeyPair pair, ASN1Object tbs) throws Exception {
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(pair.getPrivate());
        signer.update(tbs.getEncoded("DER"));
        ASN1Encodable[] fields = {tbs, ALGORITHM, new DERBitString(signer.sign())};
        Files.write(dir.resolve(name), new DERSequence(fields).getEncoded("DER"));
    }
}
