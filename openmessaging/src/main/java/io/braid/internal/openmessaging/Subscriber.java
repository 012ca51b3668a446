package io.braid.internal.openmessaging;

import io.braid.client.BraidException;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.RecordHandler;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;

/** A member of a consumer group with the thread that polls it. */
public final class Subscriber implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Subscriber.class.getName());
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);
    private static final ByteBuffer NO_PAYLOAD = ByteBuffer.allocate(0);

    /** Runs on the subscriber's thread. It may block, which is how the framework builds a backlog. */
    @FunctionalInterface
    public interface Receiver {
        /** The payload is valid only during the call. */
        void receive(ByteBuffer payload, long publishedEpochMillis);
    }

    private final ConsumerGroupMember member;
    private final Thread thread;
    private volatile boolean closing;

    private Subscriber(ConsumerGroupMember member, String name, Receiver receiver) {
        this.member = member;
        thread = new Thread(() -> run(receiver), "braid-subscriber-" + name);
        thread.setDaemon(true);
    }

    static Subscriber start(ConsumerGroupMember member, String name, Receiver receiver) {
        Subscriber subscriber = new Subscriber(member, name, receiver);
        subscriber.thread.start();
        return subscriber;
    }

    /** Waits until the member has committed and left. Closing again does nothing. */
    @Override
    public void close() {
        if (!closing) {
            closing = true;
            member.wakeUp();
        }
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Receiver receiver) {
        RecordHandler handler =
                record -> receiver.receive(Objects.requireNonNullElse(record.value(), NO_PAYLOAD), record.timestamp());
        try (member) {
            while (!closing) {
                poll(handler);
            }
        } catch (BraidException e) {
            LOG.log(Level.WARNING, thread.getName() + " has stopped.", e);
        }
    }

    /** The framework has no way to hear of a consumer's failure, so it is logged, and shows as a backlog. */
    private void poll(RecordHandler handler) {
        try {
            member.poll(POLL_TIMEOUT, handler);
        } catch (BraidException e) {
            if (e.reason() == BraidException.Reason.CLOSED || e.reason() == BraidException.Reason.INTERRUPTED) {
                throw e;
            }
            LOG.log(Level.WARNING, thread.getName() + " could not read, and goes on.", e);
        }
    }
}
