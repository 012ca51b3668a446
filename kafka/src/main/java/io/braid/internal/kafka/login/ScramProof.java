package io.braid.internal.kafka.login;

import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Verifier;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFinalMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFirstMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ServerFinalMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ServerFirstMessage;
import org.jspecify.annotations.Nullable;

/**
 * One SCRAM login, with the messages and the arithmetic of Kafka's library. That library's own server will not do: it
 * refuses librdkafka before 2.6.1, which says its nonce twice, and which Linux distributions still ship.
 */
public final class ScramProof implements Logins.Proof {
    private record Challenge(ClientFirstMessage asked, ServerFirstMessage answered, Directory.Claim claim) {}

    private final Directory directory;
    private final String mechanism;
    private @Nullable Challenge challenge;
    private boolean over;
    private @Nullable User user;

    public ScramProof(Directory directory, String mechanism) {
        this.directory = directory;
        this.mechanism = mechanism;
    }

    /** The library's errors repeat what was sent, so none is passed on. Its patterns recurse over a long token. */
    @Override
    public byte[] answer(byte[] token) throws LoginException {
        if (over || token.length > Scram.MAX_TOKEN_BYTES) {
            throw new LoginException(Logins.WRONG);
        }
        try {
            ScramFormatter scram = new ScramFormatter(ScramMechanism.forMechanismName(mechanism));
            over = challenge != null;
            return challenge == null
                    ? challenge(scram, new ClientFirstMessage(token))
                    : verify(scram, challenge, new ClientFinalMessage(token));
        } catch (SaslException | GeneralSecurityException | RuntimeException e) {
            throw new LoginException(Logins.WRONG);
        }
    }

    @Override
    public @Nullable User user() {
        return user;
    }

    private byte[] challenge(ScramFormatter scram, ClientFirstMessage first) throws LoginException {
        String name = ScramFormatter.username(first.saslName());
        if (!first.authorizationId().isEmpty() && !first.authorizationId().equals(name)) {
            throw new LoginException(Logins.WRONG);
        }
        Directory.Claim claim = directory.claim(name, mechanism);
        ServerFirstMessage answer = new ServerFirstMessage(
                first.nonce(),
                scram.secureRandomString(),
                claim.verifier().salt(),
                claim.verifier().iterations());
        challenge = new Challenge(first, answer, claim);
        return answer.toBytes();
    }

    private byte[] verify(ScramFormatter scram, Challenge made, ClientFinalMessage last)
            throws LoginException, GeneralSecurityException {
        Verifier known = made.claim.verifier();
        String nonce = made.answered.nonce();
        byte[] signature = scram.clientSignature(known.storedKey(), made.asked, made.answered, last);
        if (!MessageDigest.isEqual(scram.storedKey(signature, last.proof()), known.storedKey())
                || !(last.nonce().equals(nonce) || last.nonce().equals(made.asked.nonce() + nonce))
                || made.claim.user() == null) {
            throw new LoginException(Logins.WRONG);
        }
        user = made.claim.user();
        return new ServerFinalMessage(null, scram.serverSignature(known.serverKey(), made.asked, made.answered, last))
                .toBytes();
    }
}
