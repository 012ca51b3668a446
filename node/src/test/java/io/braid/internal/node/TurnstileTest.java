package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    private final Simulator simulator = new Simulator(1);
    private final Turnstile turnstile =
            new Turnstile(simulator.newProcess("node").newLoop());
    private final List<Request<?>> asked = new ArrayList<>();
    private final List<Reply<?>> replies = new ArrayList<>();
    private final Endpoint coordinator = new Endpoint() {
        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            asked.add(request);
            replies.add(reply);
        }
    };

    @Test
    void listingsGoOneAtATimeWithAPauseAndConnectionsTakeTurns() {
        Endpoint eager = turnstile.before(coordinator, () -> false);
        for (int i = 0; i < 10; i++) {
            Outcome.of(eager, listing("eager"));
        }
        Outcome.of(turnstile.before(coordinator, () -> false), listing("other"));
        for (int i = 1; i < 3; i++) {
            answerLast();
            assertThat(asked).hasSize(i);
            simulator.runFor(Duration.ofMillis(10));
        }
        assertThat(asked).containsExactly(listing("eager"), listing("eager"), listing("other"));
    }

    @Test
    void aLookupDoesNotWaitBehindListings() {
        Endpoint connection = turnstile.before(coordinator, () -> false);
        for (int i = 0; i < 100; i++) {
            Outcome.of(connection, listing(""));
        }
        Outcome.of(connection, new LookupStreams(List.of("s")));
        assertThat(asked).containsExactly(listing(""), new LookupStreams(List.of("s")));
    }

    @Test
    void theQuestionsOfACallerThatHasGoneAreNotAsked() {
        AtomicBoolean gone = new AtomicBoolean();
        Endpoint connection = turnstile.before(coordinator, gone::get);
        Outcome.of(connection, listing("first"));
        Outcome<ListStreams.Result> second = Outcome.of(connection, listing("second"));
        gone.set(true);
        answerLast();
        assertThat(second.in(simulator).failure().error()).isEqualTo(ErrorCode.DISCONNECTED);
        assertThat(asked).hasSize(1);
    }

    @Test
    void fetchSessionsStartAFewAtATimeAndOneThatHasStartedGoesStraightThrough() {
        Endpoint eager = turnstile.before(coordinator, () -> false);
        for (int session = 0; session < 100; session++) {
            Outcome.of(eager, fetch(session, 0));
        }
        Outcome.of(eager, fetch(99, 1));
        Outcome.of(turnstile.before(coordinator, () -> false), fetch(200, 7));
        assertThat(fetchedSessions()).containsExactly(0L, 1L, 2L, 3L, 200L);

        // What follows the first fetch is answered, and that one still waits for data.
        replies.get(1).fail(ErrorCode.UNAVAILABLE.because("It is a test."));
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(fetchedSessions()).endsWith(200L, 4L);
    }

    private List<Long> fetchedSessions() {
        return asked.stream()
                .map(Fetch.class::cast)
                .filter(fetch -> fetch.maxBytes() > 0)
                .map(Fetch::sessionId)
                .toList();
    }

    private static Fetch fetch(long sessionId, int sequence) {
        return new Fetch(1, sessionId, sequence, new long[0], new long[0], 1000, 1000);
    }

    private void answerLast() {
        replies.get(replies.size() - 1).fail(ErrorCode.UNAVAILABLE.because("It is a test."));
    }

    private static ListStreams listing(String prefix) {
        return new ListStreams(prefix, "", 10);
    }
}
