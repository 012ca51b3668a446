package io.braid.internal.kafka.wire;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Intake;
import io.braid.internal.protocol.rpc.RequestBudget;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The answering end of a Kafka client's connection.
 *
 * <p>Kafka carries out one request of a connection at a time, and clients rely on that order. So does this, except that
 * a Produce starts as soon as the Produce before it has been handed to its logs. Answers leave in the order asked.
 */
public final class KafkaConnection implements Socket.Listener, Intake.Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConnection.class);
    private static final int MAX_PENDING_CALLS = 1024;

    private final Loop loop;
    private final Socket socket;
    private final String listener;
    private final Consumer<Call> service;
    private final Intake intake;
    private final ArrayDeque<Call> waiting = new ArrayDeque<>();
    private final ArrayDeque<Call> started = new ArrayDeque<>();
    private final List<Runnable> closeActions = new ArrayList<>();
    private boolean advancing;
    private boolean closed;

    /** {@code service} must end each call, at once or later. */
    public KafkaConnection(Loop loop, Socket socket, String listener, RequestBudget budget, Consumer<Call> service) {
        this.loop = loop;
        this.socket = socket;
        this.listener = listener;
        this.service = service;
        this.intake = new Intake(loop, socket, budget, this, false);
    }

    /** The name of the listener through which the client has come. */
    public String listener() {
        return listener;
    }

    /** The client's address, in the form in which Kafka shows it. */
    public String host() {
        return "/" + socket.toString().replaceFirst(":\\d+$", "");
    }

    public boolean isClosed() {
        return closed;
    }

    public void onClose(Runnable action) {
        closeActions.add(action);
    }

    @Override
    public @Nullable ByteBuf room() {
        return intake.room();
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        intake.read(bytes);
    }

    @Override
    public void onWritable() {
        advance();
    }

    /** A producer that asks for no acknowledgement may leave as soon as it has sent, so its requests go on. */
    @Override
    public void onClosed(String reason, boolean connected) {
        close(Call::isProduce);
    }

    @Override
    public boolean isReady() {
        return waiting.size() + started.size() < MAX_PENDING_CALLS;
    }

    @Override
    public void onFrame(ByteBuf frame, boolean admitted) {
        Call call = new Call(this, frame.retainedSlice(), admitted);
        intake.hold(call.heldBytes());
        waiting.add(call);
        advance();
    }

    @Override
    public void hangUp(Failure failure) {
        hangUp(failure.message());
    }

    void hangUp(String reason) {
        if (!closed) {
            LOG.info("Hung up on the Kafka client at {}. {}", socket, reason);
        }
        close(call -> false);
    }

    Loop loop() {
        return loop;
    }

    void giveBack(int bytes) {
        intake.hold(-bytes);
    }

    /** Sends the answers that are due, and starts the requests that may. */
    void advance() {
        if (advancing) {
            return;
        }
        advancing = true;
        while (true) {
            if (!started.isEmpty() && started.element().isOver()) {
                send(started.remove());
            } else if (!waiting.isEmpty() && mayStart(waiting.element())) {
                start(waiting.remove());
            } else {
                break;
            }
        }
        advancing = false;
        intake.regulate();
    }

    private boolean mayStart(Call call) {
        return (closed || socket.isWritable())
                && (started.isEmpty() || (call.isProduce() && started.getLast().letsNextStart()));
    }

    private void start(Call call) {
        String fault = call.parse();
        if (fault != null) {
            call.release();
            hangUp(fault);
            return;
        }
        started.add(call);
        service.accept(call);
    }

    private void send(Call call) {
        for (ByteBuf part : call.answer()) {
            if (closed) {
                part.release();
            } else {
                socket.write(part);
            }
        }
        call.release();
    }

    private void close(Predicate<Call> goesOn) {
        waiting.stream().filter(goesOn.negate()).forEach(Call::release);
        waiting.removeIf(goesOn.negate());
        if (!closed) {
            closed = true;
            intake.close();
            closeActions.forEach(Runnable::run);
        }
        advance();
    }
}
