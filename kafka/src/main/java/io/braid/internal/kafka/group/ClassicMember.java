package io.braid.internal.kafka.group;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.rpc.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A member in the classic protocol, with the requests of its that wait. */
final class ClassicMember {
    record Protocol(String name, byte[] metadata) {}

    /** Its note. It is stored. */
    record Row(Identity identity, int sessionMillis, int rebalanceMillis, List<Protocol> protocols, byte[] assignment) {
        Row with(Identity other) {
            return new Row(other, sessionMillis, rebalanceMillis, protocols, assignment);
        }

        Row with(byte[] otherAssignment) {
            return new Row(identity, sessionMillis, rebalanceMillis, protocols, otherAssignment);
        }

        Stream<String> protocolNames() {
            return protocols.stream().map(Protocol::name);
        }

        byte[] metadata(String protocol) {
            return protocols.stream()
                    .filter(each -> each.name.equals(protocol))
                    .map(Protocol::metadata)
                    .findFirst()
                    .orElse(new byte[0]);
        }

        boolean hasProtocolsOf(Row other) {
            return protocolNames().toList().equals(other.protocolNames().toList())
                    && protocols.stream().allMatch(each -> Arrays.equals(each.metadata, other.metadata(each.name)));
        }
    }

    final Session session;
    Row row;

    /** Whether it has asked for its assignment in this generation. */
    boolean synced = true;

    private @Nullable Reply<JoinGroupResponseData> joining;
    private @Nullable Reply<SyncGroupResponseData> syncing;

    ClassicMember(Row row, Tenure tenure, Consumer<ClassicMember> onExpired) {
        this.row = row;
        this.session = new Session(tenure, row.sessionMillis, () -> {
            if (joining == null && syncing == null) {
                onExpired.accept(this);
            }
        });
    }

    static JoinGroupResponseData refusedJoin(String memberId, Errors error) {
        return new JoinGroupResponseData()
                .setMemberId(memberId)
                .setProtocolName(null)
                .setErrorCode(error.code());
    }

    static SyncGroupResponseData refusedSync(Errors error) {
        return new SyncGroupResponseData().setErrorCode(error.code());
    }

    String id() {
        return row.identity.memberId();
    }

    boolean isJoining() {
        return joining != null;
    }

    void awaitJoin(Reply<JoinGroupResponseData> reply) {
        endJoin(refusedJoin(id(), Errors.REBALANCE_IN_PROGRESS));
        joining = reply;
    }

    void awaitSync(Reply<SyncGroupResponseData> reply) {
        endSync(refusedSync(Errors.REBALANCE_IN_PROGRESS));
        syncing = reply;
    }

    /** A member does not time out while it waits, so its session starts again here. */
    void endJoin(JoinGroupResponseData response) {
        Reply<JoinGroupResponseData> reply = joining;
        joining = null;
        if (reply != null) {
            session.renew(row.sessionMillis);
            reply.ok(response);
        }
    }

    void endSync(SyncGroupResponseData response) {
        Reply<SyncGroupResponseData> reply = syncing;
        syncing = null;
        if (reply != null) {
            session.renew(row.sessionMillis);
            reply.ok(response);
        }
    }

    void dismiss(Errors error) {
        endJoin(refusedJoin(id(), error));
        endSync(refusedSync(error));
        session.cancel();
    }
}
