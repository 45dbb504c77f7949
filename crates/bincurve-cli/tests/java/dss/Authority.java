import com.sun.net.httpserver.HttpServer;
import eu.europa.esig.dss.enumerations.DigestAlgorithm;
import eu.europa.esig.dss.model.TimestampBinary;
import eu.europa.esig.dss.spi.x509.tsp.TSPSource;
import java.math.BigInteger;
import java.net.*;
import java.nio.file.*;
import java.security.*;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.*;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.*;
import org.bouncycastle.cert.ocsp.*;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoGeneratorBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.jcajce.*;
import org.bouncycastle.tsp.*;

/** A CA on K-283, with its time-stamp, OCSP and CRL servers on the loopback address. */
class Authority implements TSPSource, AutoCloseable {
    record Holder(PrivateKey key, X509Certificate certificate) {}

    private interface Service {
        byte[] answer(byte[] request) throws Exception;
    }

    private static final X500Name NAME = new X500Name("C=UA,O=Test,CN=Test CA");
    private static final String ALGORITHM = "SHA256withECDSA";

    final Holder ca;
    private final Holder stamper;
    private final Path directory;
    private final HttpServer server;
    private final AtomicLong serial = new AtomicLong(1000);

    Authority(Path directory) throws Exception {
        this.directory = directory;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        KeyPair keys = keys("K-283");
        var root = draft(NAME, keys, KeyUsage.keyCertSign | KeyUsage.cRLSign);
        root.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
        ca = save("ca", keys, root, keys.getPrivate());
        stamper = issue("tsa", "K-283", false);
        serve("/tsa", request -> stamp(new TimeStampRequest(request)).getEncoded());
        serve("/ocsp", this::ocsp);
        serve("/crl", request -> crl());
        server.start();
    }

    String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    /** Writes NAME.key and NAME.cer. The certificate names an OCSP server, or else a CRL. */
    Holder issue(String name, String curve, boolean ocsp) throws Exception {
        KeyPair keys = keys(curve);
        var subject = new X500Name("C=UA,O=Test,CN=" + name);
        var draft = draft(subject, keys, KeyUsage.digitalSignature | KeyUsage.nonRepudiation);
        var address = new GeneralName(
                GeneralName.uniformResourceIdentifier, url(ocsp ? "/ocsp" : "/crl"));
        if (ocsp) {
            draft.addExtension(Extension.authorityInfoAccess, false,
                    new AuthorityInformationAccess(AccessDescription.id_ad_ocsp, address));
        } else {
            var point = new DistributionPointName(new GeneralNames(address));
            draft.addExtension(Extension.cRLDistributionPoints, false, new CRLDistPoint(
                    new DistributionPoint[] {new DistributionPoint(point, null, null)}));
        }
        if (name.equals("tsa")) {
            draft.addExtension(Extension.extendedKeyUsage, true,
                    new ExtendedKeyUsage(KeyPurposeId.id_kp_timeStamping));
        }
        return save(name, keys, draft, ca.key);
    }

    byte[] crl() throws Exception {
        var list = new X509v2CRLBuilder(NAME, new Date()).setNextUpdate(inDays(7));
        list.addExtension(Extension.cRLNumber, false, new CRLNumber(nextSerial()));
        return list.build(signer(ca.key)).getEncoded();
    }

    @Override
    public TimestampBinary getTimeStampResponse(DigestAlgorithm hash, byte[] digest) {
        var requests = new TimeStampRequestGenerator();
        requests.setCertReq(true);
        try {
            var request = requests.generate(new ASN1ObjectIdentifier(hash.getOid()), digest);
            return new TimestampBinary(stamp(request).getTimeStampToken().getEncoded());
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private TimeStampResponse stamp(TimeStampRequest request) throws Exception {
        var tokens = new TimeStampTokenGenerator(
                new JcaSimpleSignerInfoGeneratorBuilder()
                        .build(ALGORITHM, stamper.key, stamper.certificate),
                new JcaDigestCalculatorProviderBuilder().build()
                        .get(new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256)),
                new ASN1ObjectIdentifier("2.999.1"));
        tokens.addCertificates(new JcaCertStore(List.of(stamper.certificate)));
        return new TimeStampResponseGenerator(tokens, TSPAlgorithms.ALLOWED)
                .generate(request, nextSerial(), new Date());
    }

    private byte[] ocsp(byte[] body) throws Exception {
        var request = new OCSPReq(body);
        var answer = new BasicOCSPRespBuilder(new RespID(NAME));
        for (Req asked : request.getRequestList()) {
            answer.addResponse(asked.getCertID(), CertificateStatus.GOOD, new Date(), inDays(7));
        }
        Extension nonce = request.getExtension(OCSPObjectIdentifiers.id_pkix_ocsp_nonce);
        if (nonce != null) {
            answer.setResponseExtensions(new Extensions(nonce));
        }
        var signed = answer.build(signer(ca.key), null, new Date());
        return new OCSPRespBuilder().build(OCSPRespBuilder.SUCCESSFUL, signed).getEncoded();
    }

    private void serve(String path, Service service) {
        server.createContext(path, exchange -> {
            try {
                byte[] answer = service.answer(exchange.getRequestBody().readAllBytes());
                exchange.sendResponseHeaders(200, answer.length);
                exchange.getResponseBody().write(answer);
            } catch (Exception e) {
                e.printStackTrace();
            } finally {
                exchange.close();
            }
        });
    }

    private JcaX509v3CertificateBuilder draft(X500Name subject, KeyPair keys, int usage)
            throws Exception {
        var draft = new JcaX509v3CertificateBuilder(
                NAME, nextSerial(), inDays(-1), inDays(365), subject, keys.getPublic());
        draft.addExtension(Extension.keyUsage, true, new KeyUsage(usage));
        draft.addExtension(Extension.subjectKeyIdentifier, false,
                new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
        return draft;
    }

    private Holder save(String name, KeyPair keys, JcaX509v3CertificateBuilder draft, PrivateKey by)
            throws Exception {
        var certificate = new JcaX509CertificateConverter().getCertificate(draft.build(signer(by)));
        Files.write(directory.resolve(name + ".key"), keys.getPrivate().getEncoded());
        Files.write(directory.resolve(name + ".cer"), certificate.getEncoded());
        return new Holder(keys.getPrivate(), certificate);
    }

    private BigInteger nextSerial() {
        return BigInteger.valueOf(serial.incrementAndGet());
    }

    private static KeyPair keys(String curve) throws Exception {
        var generator = KeyPairGenerator.getInstance(curve.equals("RSA") ? "RSA" : "EC", "BC");
        if (curve.equals("RSA")) {
            generator.initialize(3072);
        } else {
            generator.initialize(new ECGenParameterSpec(curve));
        }
        return generator.generateKeyPair();
    }

    private static ContentSigner signer(PrivateKey key) throws Exception {
        return new JcaContentSignerBuilder(ALGORITHM).build(key);
    }

    private static Date inDays(int days) {
        return Date.from(Instant.now().plus(Duration.ofDays(days)));
    }
}
