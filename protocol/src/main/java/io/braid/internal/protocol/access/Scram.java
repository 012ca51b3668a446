package io.braid.internal.protocol.access;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import io.braid.internal.protocol.message.Verifier;
import java.security.SecureRandom;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns passwords into what SCRAM keeps of them. */
public final class Scram {
    public static final String SHA_256 = "SCRAM-SHA-256";
    public static final String SHA_512 = "SCRAM-SHA-512";
    public static final List<String> MECHANISMS = List.of(SHA_256, SHA_512);

    /** The usual count with Kafka. Each new connection of a client pays for it. */
    public static final int ITERATIONS = 4096;

    /** Kafka's Java client refuses more. */
    public static final int MAX_ITERATIONS = 16_384;

    public static final int SALT_BYTES = 24;

    /** Of one message, which has room for the longest name. */
    public static final int MAX_TOKEN_BYTES = 512;

    private static final Pattern PASSWORD = Pattern.compile("[ -~]{8,256}");
    private static final SecureRandom RANDOM = new SecureRandom();

    private Scram() {}

    /** Why it cannot be a password, or null when it can. Clients disagree on how to hash letters beyond ASCII. */
    public static @Nullable String passwordFault(String password) {
        return PASSWORD.matcher(password).matches() ? null : "A password has 8 to 256 printable ASCII characters.";
    }

    /** One for each mechanism, each with a new salt. */
    public static List<Verifier> verifiersOf(String password) {
        return MECHANISMS.stream()
                .map(mechanism -> verifierOf(mechanism, password, ScramFunctions.salt(SALT_BYTES, RANDOM), ITERATIONS))
                .toList();
    }

    public static Verifier verifierOf(String mechanism, String password, byte[] salt, int iterations) {
        ScramMechanism scram = ScramMechanism.byName(mechanism);
        byte[] salted = salted(mechanism, password, salt, iterations);
        return new Verifier(
                mechanism,
                salt,
                iterations,
                ScramFunctions.storedKey(scram, ScramFunctions.clientKey(scram, salted)),
                ScramFunctions.serverKey(scram, salted));
    }

    static byte[] salted(String mechanism, String password, byte[] salt, int iterations) {
        return ScramFunctions.saltedPassword(
                ScramMechanism.byName(mechanism),
                StringPreparation.NO_PREPARATION,
                password.toCharArray(),
                salt,
                iterations);
    }
}
