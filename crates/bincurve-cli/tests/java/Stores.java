import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Key;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.security.cert.Certificate;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Opens each PKCS#12 file with the JDK, signs with its key, and writes it again as NAME.jks,
 * NAME.jdk and, with Bouncy Castle, whose files are in BER, NAME.bc.
 */
public class Stores {
    static final char[] PASSWORD = "store password".toCharArray();
    static final char[] KEY_PASSWORD = "key password".toCharArray();

    public static void main(String[] files) throws Exception {
        // The JDK reads keys on the binary curves, but cannot sign with them.
        Provider bouncyCastle = new BouncyCastleProvider();
        Security.addProvider(bouncyCastle);
        for (String file : files) {
            KeyStore store = KeyStore.getInstance("PKCS12", "SUN");
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                store.load(in, PASSWORD);
            }
            Key key = store.getKey("owner", PASSWORD);
            Certificate[] chain = store.getCertificateChain("owner");
            Signature signer = Signature.getInstance("SHA256withECDSA", bouncyCastle);
            signer.initSign((PrivateKey) key);
            Files.write(Path.of(file + ".sig"), signer.sign());

            write(KeyStore.getInstance("JKS"), key, chain, KEY_PASSWORD, file + ".jks");
            write(KeyStore.getInstance("PKCS12", "SUN"), key, chain, KEY_PASSWORD, file + ".jdk");
            write(KeyStore.getInstance("PKCS12", bouncyCastle), key, chain, PASSWORD, file + ".bc");
        }
    }

    static void write(KeyStore store, Key key, Certificate[] chain, char[] keyPassword, String file)
            throws Exception {
        store.load(null, null);
        store.setKeyEntry("owner", key, keyPassword, chain);
        try (OutputStream out = Files.newOutputStream(Path.of(file))) {
            store.store(out, PASSWORD);
        }
    }
}
