import eu.europa.esig.dss.asic.cades.*;
import eu.europa.esig.dss.asic.cades.signature.ASiCWithCAdESService;
import eu.europa.esig.dss.enumerations.*;
import eu.europa.esig.dss.model.*;
import eu.europa.esig.dss.model.x509.CertificateToken;
import eu.europa.esig.dss.validation.SignedDocumentValidator;
import eu.europa.esig.dss.xades.*;
import eu.europa.esig.dss.xades.reference.*;
import eu.europa.esig.dss.xades.signature.*;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Consumer;

/** XML signatures and containers as other signers make them, which the program must pass. */
class Variants {
    static final String INCLUSIVE = "http://www.w3.org/TR/2001/REC-xml-c14n-20010315";
    static final Map<String, String> CANONICAL = Map.of(
            "inclusive", INCLUSIVE,
            "comments", INCLUSIVE + "#WithComments",
            "inclusive-1-1", "http://www.w3.org/2006/12/xml-c14n11",
            "exclusive-comments", "http://www.w3.org/2001/10/xml-exc-c14n#WithComments");
    static final Form XML = Form.named("xades");

    static void run() throws Exception {
        var clara = EuDss.clara;
        var rsa = EuDss.authority.issue("rsa", "RSA", false);
        var p256 = EuDss.authority.issue("p256", "P-256", false);
        for (var method : CANONICAL.entrySet()) {
            xml(method.getKey(), clara, parameters -> {
                String uri = method.getValue();
                parameters.setSignedInfoCanonicalizationMethod(uri);
                parameters.setSignedPropertiesCanonicalizationMethod(uri);
                parameters.setSignatureTimestampParameters(
                        new XAdESTimestampParameters(DigestAlgorithm.SHA512, uri));
                parameters.setArchiveTimestampParameters(
                        new XAdESTimestampParameters(DigestAlgorithm.SHA384, uri));
                refer(parameters, "#xpointer(/)", new XPath2FilterEnvelopedSignatureTransform(),
                        new CanonicalizationTransform(uri));
            });
        }
        xml("rsa", rsa, parameters -> parameters.setSignKeyInfo(true));
        xml("rsa-pss", rsa, each -> each.setEncryptionAlgorithm(EncryptionAlgorithm.RSASSA_PSS));
        xml("p256", p256, parameters -> parameters.setPrettyPrint(true));
        xml("certificate-v1", clara, parameters -> parameters.setEn319132(false));
        xml("chain", clara, parameters -> parameters.setCertificateChain(
                new CertificateToken(EuDss.authority.ca.certificate()),
                new CertificateToken(clara.certificate())));
        xml("no-canonical-transform", clara,
                parameters -> refer(parameters, "", new EnvelopedSignatureTransform()));
        xml("xpath", clara,
                parameters -> refer(parameters, "", new XPathEnvelopedSignatureTransform()));
        xml("base64", clara, each -> each.setSignaturePackaging(SignaturePackaging.ENVELOPING));
        xml("embedded", clara, parameters -> {
            parameters.setSignaturePackaging(SignaturePackaging.ENVELOPING);
            parameters.setEmbedXML(true);
        });

        var detached = Form.named("xades-detached");
        EuDss.check(XML, Level.T, "content-time-stamp", file -> {
            var parameters = XML.parameters(Level.T);
            var stamp = ((XAdESService) EuDss.dss.service(XML))
                    .getContentTimestamp(EuDss.document(XML), (XAdESSignatureParameters) parameters);
            parameters.setContentTimestamps(List.of(stamp));
            EuDss.dss.sign(XML, parameters, clara, EuDss.document(XML)).save(file.toString());
            require(EuDss.validate(file, XML, Level.T, 1), "\"content_time_stamp\": ?\"");
        });
        EuDss.check(detached, Level.LTA, "manifest", file -> {
            var parameters = (XAdESSignatureParameters) detached.parameters(Level.LTA);
            parameters.setSignaturePackaging(SignaturePackaging.ENVELOPING);
            parameters.setManifestSignature(true);
            var documents = List.of(EuDss.document(detached));
            var manifest = new ManifestBuilder(DigestAlgorithm.SHA512, documents).build();
            EuDss.dss.sign(detached, parameters, clara, manifest).save(file.toString());
            require(EuDss.validate(file, detached, Level.LTA, 1), "\"name\": ?\"doc.txt\"");
        });
        EuDss.check(XML, Level.LT, "references", file -> {
            var parameters = (XAdESSignatureParameters) XML.parameters(Level.LT);
            parameters.setEn319132(false);
            parameters.setSignatureLevel(SignatureLevel.XAdES_XL);
            EuDss.dss.sign(XML, parameters, clara, EuDss.document(XML)).save(file.toString());
            String report = EuDss.validate(file, XML, Level.LT, 1);
            if (report.contains("imprint-mismatch") || report.contains("SigAndRefs")) {
                throw new IllegalStateException(report);
            }
        });
        EuDss.check(XML, Level.B, "countersignature", file -> {
            EuDss.sign(XML, Level.B, "anna", null, file);
            countersign(file, p256);
            require(EuDss.validate(file, XML, Level.B, 2), "CN=p256");
            EuDss.extend(XML, Level.LTA, file);
            EuDss.run("validate --trust ca.cer " + file.getFileName());
        });
        for (String name : List.of("asic-s-cades", "asic-e-cades")) {
            var form = Form.named(name);
            EuDss.check(form, Level.T, "time-stamp-alone", file -> {
                var parameters = new ASiCWithCAdESTimestampParameters();
                parameters.aSiC().setContainerType(form.containerType());
                var service = (ASiCWithCAdESService) EuDss.dss.service(form);
                var once = service.timestamp(EuDss.document(form), parameters);
                service.timestamp(once, parameters).save(file.toString());
                String command = "validate --trust ca.cer --crl ca.crl " + file.getFileName();
                EuDss.run(command + " --time-stamp");
                require(EuDss.run(command, 2), "time-stamp");
            });
        }
    }

    /** DSS signs the XML document so. The program passes that, and renews its time-stamp. */
    static void xml(String name, Authority.Holder signer, Consumer<XAdESSignatureParameters> change) {
        EuDss.check(XML, Level.LTA, name, file -> {
            var parameters = (XAdESSignatureParameters) XML.parameters(Level.LTA);
            change.accept(parameters);
            EuDss.dss.sign(XML, parameters, signer, EuDss.document(XML)).save(file.toString());
            EuDss.validate(file, XML, Level.LTA, 1);
            EuDss.extend(XML, Level.LTA, file);
            EuDss.bothPass(file, XML, Level.LTA, 1);
        });
    }

    static void refer(XAdESSignatureParameters parameters, String uri, DSSTransform... transforms) {
        var reference = new DSSReference();
        reference.setId("document");
        reference.setUri(uri);
        reference.setContents(EuDss.document(XML));
        reference.setDigestMethodAlgorithm(DigestAlgorithm.SHA256);
        reference.setTransforms(List.of(transforms));
        parameters.setReferences(List.of(reference));
    }

    static void countersign(Path file, Authority.Holder signer) throws Exception {
        var signed = new FileDocument(file.toFile());
        var validator = SignedDocumentValidator.fromDocument(signed);
        validator.setCertificateVerifier(EuDss.dss.verifier(false));
        var parameters = new XAdESCounterSignatureParameters();
        parameters.setSignatureIdToCounterSign(validator.getSignatures().get(0).getId());
        parameters.setSignatureLevel(XML.level(Level.B));
        parameters.setSigningCertificate(new CertificateToken(signer.certificate()));
        var service = (XAdESService) EuDss.dss.service(XML);
        var data = service.getDataToBeCounterSigned(signed, parameters);
        service.counterSignSignature(signed, parameters, Peer.value(data, parameters, signer))
                .save(file.toString());
    }

    static void require(String report, String pattern) {
        if (!java.util.regex.Pattern.compile(pattern).matcher(report).find()) {
            throw new IllegalStateException("no " + pattern + " in " + report);
        }
    }
}
