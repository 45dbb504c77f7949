import eu.europa.esig.dss.model.*;
import eu.europa.esig.dss.model.x509.CertificateToken;
import eu.europa.esig.dss.signature.*;
import eu.europa.esig.dss.spi.validation.CommonCertificateVerifier;
import eu.europa.esig.dss.spi.x509.CommonTrustedCertificateSource;
import eu.europa.esig.dss.spi.x509.revocation.crl.ExternalResourcesCRLSource;
import eu.europa.esig.dss.validation.SignedDocumentValidator;
import java.nio.file.*;
import java.security.Signature;
import java.util.*;

/** EU DSS, as a signer and as a judge. It is given its data, and fetches nothing. */
@SuppressWarnings({"rawtypes", "unchecked"})
record Peer(Authority authority) {
    CommonCertificateVerifier verifier(boolean withCrl) throws Exception {
        var anchors = new CommonTrustedCertificateSource();
        anchors.addCertificate(new CertificateToken(authority.ca.certificate()));
        var verifier = new CommonCertificateVerifier(false);
        verifier.setAIASource(null);
        verifier.setTrustedCertSources(anchors);
        if (withCrl) {
            // Made when it is asked for, so that it is never older than a time-stamp.
            verifier.setCrlSource((certificate, issuer) -> {
                try {
                    return new ExternalResourcesCRLSource(new InMemoryDocument(authority.crl()))
                            .getRevocationToken(certificate, issuer);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            });
        }
        return verifier;
    }

    AbstractSignatureService service(Form form) throws Exception {
        var service = form.service(verifier(true));
        service.setTspSource(authority);
        return service;
    }

    static SignatureValue value(ToBeSigned data, AbstractSignatureParameters<?> parameters,
            Authority.Holder signer) throws Exception {
        var algorithm = parameters.getSignatureAlgorithm();
        var signature = Signature.getInstance(algorithm.getJCEId(), "BC");
        signature.initSign(signer.key());
        signature.update(data.getBytes());
        return new SignatureValue(algorithm, signature.sign());
    }

    /** Signs a document, or adds a signer to a signed file. */
    DSSDocument sign(Form form, AbstractSignatureParameters<?> parameters, Authority.Holder signer,
            DSSDocument document) throws Exception {
        parameters.setSigningCertificate(new CertificateToken(signer.certificate()));
        var service = service(form);
        var value = value(service.getDataToSign(document, parameters), parameters, signer);
        return service.signDocument(document, parameters, value);
    }

    /** Throws unless the file has that many signatures, and each passes at the level. */
    void judge(Path file, Form form, Level level, int signers) throws Exception {
        var validator = SignedDocumentValidator.fromDocument(new FileDocument(file.toFile()));
        validator.setCertificateVerifier(verifier(!level.selfContained()));
        if (form.detached()) {
            Path content = file.resolveSibling(form.documents());
            validator.setDetachedContents(List.of(new FileDocument(content.toFile())));
        }
        var reports = validator.validateDocument();
        var report = reports.getSimpleReport();
        List<String> faults = new ArrayList<>();
        if (report.getSignaturesCount() != signers) {
            faults.add(report.getSignaturesCount() + " signatures");
        }
        for (String id : report.getSignatureIdList()) {
            if (!report.isValid(id) || report.getSignatureFormat(id) != form.level(level)) {
                faults.add(report.getSignatureFormat(id) + " " + report.getIndication(id) + " "
                        + report.getSubIndication(id) + " " + report.getAdESValidationErrors(id));
            }
        }
        // A signature passes though a time-stamp or the schema is broken.
        for (var stamp : reports.getDiagnosticData().getTimestampList()) {
            if (!stamp.isMessageImprintDataIntact() || !stamp.isSignatureValid()) {
                faults.add(stamp.getType() + " is broken");
            }
        }
        for (var signature : reports.getDiagnosticData().getSignatures()) {
            if (!signature.isStructuralValidationValid()) {
                faults.add(signature.getStructuralValidationMessages().toString());
            }
        }
        if (!faults.isEmpty()) {
            Files.writeString(Path.of(file + ".report"), reports.getXmlDetailedReport());
            throw new IllegalStateException("DSS on " + file.getFileName() + ": " + faults);
        }
    }
}
