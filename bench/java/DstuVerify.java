import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.security.KeyFactory;
import java.security.Security;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.util.encoders.Hex;

/**
 * Bouncy Castle's side of the `dstu` benchmark. A line of a key, a message and a signature in hex
 * adds a case. An empty line verifies every case, and prints the microseconds for one.
 */
public class DstuVerify {
    record Case(Signature verifier, byte[] message, byte[] signature) {}

    public static void main(String[] args) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        KeyFactory keys = KeyFactory.getInstance("DSTU4145", "BC");
        List<Case> cases = new ArrayList<>();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            if (!line.isEmpty()) {
                String[] fields = line.split(" ");
                Signature verifier = Signature.getInstance("GOST3411WITHDSTU4145LE", "BC");
                verifier.initVerify(keys.generatePublic(new X509EncodedKeySpec(Hex.decode(fields[0]))));
                cases.add(new Case(verifier, Hex.decode(fields[1]), Hex.decode(fields[2])));
                continue;
            }
            long start = System.nanoTime();
            for (Case each : cases) {
                each.verifier.update(each.message);
                if (!each.verifier.verify(each.signature)) {
                    throw new AssertionError("Bouncy Castle rejects a signature");
                }
            }
            System.out.println((System.nanoTime() - start) / 1e3 / cases.size());
        }
    }
}
