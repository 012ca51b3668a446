package io.braid.internal.kafka.wire;

import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.rpc.Frames;
import io.braid.internal.protocol.rpc.Intake;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.tls.Tls;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/**
 * The answering end of a Kafka client's connection.
 *
 * <p>Kafka carries out one request of a connection at a time, and clients rely on that order. So does this, except that
 * a Produce starts as soon as the Produce before it has been handed to its logs. Answers leave in the order asked.
 */
public final class KafkaConnection implements Socket.Listener, Intake.Receiver {
    private static final int MAX_PENDING_CALLS = 1024;

    /** A login takes five at most, and nothing else counts the answers to a stranger. */
    private static final int MAX_GREETING_FRAMES = 8;

    private final Door door;
    private final int maxFields;
    private final Socket socket;
    private final String listener;
    private final Function<Door, Consumer<Call>> services;
    private final Consumer<Call> service;
    private final Intake intake;
    private final ArrayDeque<Call> waiting = new ArrayDeque<>();
    private final ArrayDeque<Call> started = new ArrayDeque<>();
    private final List<Runnable> closeActions = new ArrayList<>();

    /** Set from the first bytes until the client is let in. */
    private @Nullable SaslLogin login;

    private @Nullable String lastWords;
    private int greetingFrames;
    private boolean advancing;
    private boolean closed;

    /** {@code services} gives what serves behind a door. That must end each call, at once or later. */
    public KafkaConnection(
            Door door, Socket socket, String listener, int maxFields, Function<Door, Consumer<Call>> services) {
        this.door = door;
        this.maxFields = maxFields;
        this.socket = socket;
        this.listener = listener;
        this.services = services;
        this.service = services.apply(door);
        this.intake = new Intake(door, socket, this, false);
    }

    /** The name of the listener through which the client has come. */
    public String listener() {
        return listener;
    }

    /** The client's address, in the form in which Kafka shows it. */
    public String host() {
        return "/" + socket.toString().replaceFirst(":\\d+$", "");
    }

    /**
     * Of a connection that has been let in, as every one has whose requests reach a handler but that of ApiVersions.
     */
    public User user() {
        return intake.user();
    }

    /** Counts heap that is kept for the connection, or with a negative number gives it back. */
    public void pin(long bytes) {
        intake.pin(bytes);
    }

    /** See {@link Intake#count}. */
    public void count(int logId, int bytes) {
        intake.count(logId, bytes);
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
        if (intake.isStranger() && login == null) {
            greet(bytes);
        }
        intake.read(bytes);
    }

    @Override
    public void onWritable() {
        advance();
    }

    /** A producer that asks for no acknowledgement may leave as soon as it has sent, so its requests go on. */
    @Override
    public void onClosed(String reason, boolean connected) {
        close(call -> call.isProduce() && !intake.isStranger());
    }

    @Override
    public boolean hurry() {
        // A request that waits holds up those behind it, whether they are read or not.
        return true;
    }

    @Override
    public boolean isIdle() {
        return waiting.isEmpty() && started.isEmpty();
    }

    /** Its fetch session ends, and the client starts another by itself. */
    @Override
    public Function<Socket, Socket.Listener> leaveFor(Door target) {
        closed = true;
        closeActions.forEach(Runnable::run);
        User user = intake.user();
        return moved -> {
            KafkaConnection next = new KafkaConnection(target, moved, listener, maxFields, services);
            next.intake.resume(user);
            return next;
        };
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
            door.onHangUp(socket, reason);
        }
        close(call -> false);
    }

    /** The answer that comes next is the connection's last. */
    void hangUpAfterAnswer(String reason) {
        lastWords = reason;
    }

    /** Returns why it is not let in after all, or null. */
    @Nullable
    Failure welcome(User user) {
        Failure refusal = closed ? ErrorCode.DISCONNECTED.because("It has gone.") : intake.welcome(user);
        login = refusal == null ? null : login;
        return refusal;
    }

    Loop loop() {
        return door.loop();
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

    private void greet(ByteBuf first) {
        if (socket.encryption() == Socket.Encryption.OFF && Tls.isHandshake(first.getByte(first.readerIndex()))) {
            hangUp("It has begun TLS on a port without.");
        } else if (Frames.startsWithPreamble(first)) {
            hangUp("It speaks Braid's own protocol, and this is the port for Kafka's.");
        } else if (door.logins() != null || socket.encryption() == Socket.Encryption.MISSING) {
            login = new SaslLogin(this, door, socket.encryption());
        } else {
            Failure refusal = welcome(User.ANYONE);
            if (refusal != null) {
                hangUp(refusal);
            }
        }
    }

    private boolean mayStart(Call call) {
        return (closed || socket.isWritable())
                && (started.isEmpty() || (call.isProduce() && started.getLast().letsNextStart()));
    }

    private void start(Call call) {
        if (login != null && ++greetingFrames > MAX_GREETING_FRAMES) {
            call.release();
            hangUp("It has sent " + MAX_GREETING_FRAMES + " requests without logging in.");
            return;
        }
        if (login != null && login.takesBareTokens()) {
            started.add(call);
            login.answerBare(call, call.takeBare());
            return;
        }
        String fault = call.parse(maxFields);
        fault = fault != null || login != null ? fault : objection(call);
        if (fault != null) {
            call.release();
            hangUp(fault);
            return;
        }
        started.add(call);
        if (login != null && call.request().apiKey() != ApiKeys.API_VERSIONS) {
            login.answer(call);
        } else {
            service.accept(call);
        }
    }

    /** Why a client that has been let in may not go on, or null. */
    private @Nullable String objection(Call call) {
        User user = intake.user();
        Failure failure = user.isDismissed() ? Intake.DISMISSED : null;
        if (failure == null && (call.isProduce() || call.isFetch())) {
            failure = intake.overdraft(call.isFetch() ? user.reads() : user.writes());
        }
        if (failure == null && call.isProduce()) {
            intake.charge(user.writes(), call.heldBytes());
        }
        return failure == null ? null : failure.message();
    }

    private void send(Call call) {
        intake.checkUser();
        for (ByteBuf part : call.answer()) {
            if (closed) {
                part.release();
            } else {
                if (call.isFetch() && login == null) {
                    intake.charge(intake.user().reads(), part.readableBytes());
                }
                socket.write(part);
            }
        }
        call.release();
        call.unpin();
        if (lastWords != null) {
            hangUp(lastWords);
        }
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
