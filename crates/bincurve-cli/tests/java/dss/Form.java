import eu.europa.esig.dss.asic.cades.ASiCWithCAdESSignatureParameters;
import eu.europa.esig.dss.asic.cades.signature.ASiCWithCAdESService;
import eu.europa.esig.dss.asic.xades.ASiCWithXAdESSignatureParameters;
import eu.europa.esig.dss.asic.xades.signature.ASiCWithXAdESService;
import eu.europa.esig.dss.cades.CAdESSignatureParameters;
import eu.europa.esig.dss.cades.signature.CAdESService;
import eu.europa.esig.dss.enumerations.*;
import eu.europa.esig.dss.pades.PAdESSignatureParameters;
import eu.europa.esig.dss.pades.signature.PAdESService;
import eu.europa.esig.dss.signature.*;
import eu.europa.esig.dss.spi.validation.CertificateVerifier;
import eu.europa.esig.dss.xades.XAdESSignatureParameters;
import eu.europa.esig.dss.xades.signature.XAdESService;
import java.util.List;

/** A kind of signed file: the program's command for it, and DSS's service. */
record Form(String name, String family, String extension, String command, String documents) {
    static final List<Form> ALL = List.of(
            new Form("cades", "CAdES", "p7s", "sign-cms", "doc.txt"),
            new Form("cades-detached", "CAdES", "p7s", "sign-cms --detached", "doc.txt"),
            new Form("xades", "XAdES", "xml", "sign-xml", "doc.xml"),
            new Form("xades-detached", "XAdES", "xml", "sign-xml --detached", "doc.txt"),
            new Form("asic-s-xades", "XAdES", "asics", "sign-asic --simple", "doc.txt"),
            new Form("asic-s-cades", "CAdES", "asics", "sign-asic --simple --signature cades",
                    "doc.txt"),
            new Form("asic-e-xades", "XAdES", "asice", "sign-asic", "doc.txt doc.xml"),
            new Form("asic-e-cades", "CAdES", "asice", "sign-asic --signature cades",
                    "doc.txt doc.xml"),
            new Form("pades", "PAdES", "pdf", "sign-pdf", "doc.pdf"));

    static Form named(String name) {
        return ALL.stream().filter(form -> form.name.equals(name)).findFirst().orElseThrow();
    }

    boolean detached() {
        return name.endsWith("-detached");
    }

    boolean container() {
        return name.startsWith("asic");
    }

    ASiCContainerType containerType() {
        return extension.equals("asics") ? ASiCContainerType.ASiC_S : ASiCContainerType.ASiC_E;
    }

    SignatureLevel level(Level level) {
        return SignatureLevel.valueOf(family + "_BASELINE_" + level);
    }

    AbstractSignatureService<?, ?> service(CertificateVerifier verifier) {
        return switch (family) {
            case "CAdES" ->
                container() ? new ASiCWithCAdESService(verifier) : new CAdESService(verifier);
            case "XAdES" ->
                container() ? new ASiCWithXAdESService(verifier) : new XAdESService(verifier);
            default -> new PAdESService(verifier);
        };
    }

    AbstractSignatureParameters<?> parameters(Level level) {
        AbstractSignatureParameters<?> parameters;
        if (container() && family.equals("CAdES")) {
            var asic = new ASiCWithCAdESSignatureParameters();
            asic.aSiC().setContainerType(containerType());
            parameters = asic;
        } else if (container()) {
            var asic = new ASiCWithXAdESSignatureParameters();
            asic.aSiC().setContainerType(containerType());
            parameters = asic;
        } else {
            parameters = switch (family) {
                case "CAdES" -> new CAdESSignatureParameters();
                case "XAdES" -> new XAdESSignatureParameters();
                default -> new PAdESSignatureParameters();
            };
            parameters.setSignaturePackaging(detached() ? SignaturePackaging.DETACHED
                    : family.equals("CAdES") ? SignaturePackaging.ENVELOPING
                    : SignaturePackaging.ENVELOPED);
        }
        parameters.setSignatureLevel(level(level));
        parameters.setDigestAlgorithm(DigestAlgorithm.SHA256);
        return parameters;
    }
}
