package io.braid.internal.node.sim;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.sim.SimLoop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/** Speaks Kafka's protocol to a simulated cluster, one request at a time, and retries as Kafka's clients do. */
final class SimKafkaClient {
    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(4);

    /** How many answers have not come, so that their requests may yet arrive. */
    int lost;

    private final SimCluster cluster;
    private final SimLoop loop;
    private final Map<Integer, Link> links = new HashMap<>();

    SimKafkaClient(SimCluster cluster) {
        this.cluster = cluster;
        this.loop = cluster.simulator.newProcess("kafka-client").newLoop();
    }

    int anyBroker() {
        return loop.random().nextInt(cluster.layout.brokers);
    }

    void later(Runnable action) {
        loop.schedule(loop.random().nextLong(100_000_000L), action);
    }

    /** Asks the broker that {@code target} yields, and starts over while the error is retriable. */
    <R extends ApiMessage> void insist(
            Consumer<IntConsumer> target, ApiMessage request, int version, Function<R, Short> error, Consumer<R> then) {
        Runnable again = () -> later(() -> insist(target, request, version, error, then));
        target.accept(broker -> this.<R>ask(
                broker,
                request,
                version,
                response -> {
                    Errors cause = Errors.forCode(error.apply(response));
                    if (cause.exception() instanceof RetriableException) {
                        again.run();
                    } else {
                        then.accept(response);
                    }
                },
                again));
    }

    <R extends ApiMessage> void ask(
            int broker, ApiMessage request, int version, Consumer<R> onResponse, Runnable onLost) {
        links.computeIfAbsent(broker, Link::new).send(request, (short) version, onResponse, onLost);
    }

    private final class Link implements Socket.Listener {
        private final int broker;
        private final Socket socket;
        private final ByteBuf received = Unpooled.buffer();
        private Consumer<ByteBuffer> onFrame;
        private Runnable onLost;
        private Loop.Timer deadline;

        Link(int broker) {
            this.broker = broker;
            this.socket = loop.connect(SimLayout.kafkaAddress(broker), this);
        }

        @SuppressWarnings("unchecked")
        <R> void send(ApiMessage request, short version, Consumer<R> onResponse, Runnable otherwise) {
            ApiKeys key = ApiKeys.forId(request.apiKey());
            RequestHeader header = new RequestHeader(key, version, "sim", 0);
            ByteBuffer frame = RequestUtils.serialize(header.data(), header.headerVersion(), request, version);
            socket.write(loop.allocator().ioBuffer().writeInt(frame.remaining()).writeBytes(frame));
            onLost = otherwise;
            onFrame = bytes -> onResponse.accept(
                    (R) AbstractResponse.parseResponse(bytes, header).data());
            deadline = loop.schedule(TIMEOUT_NANOS, () -> onClosed("it has timed out", true));
        }

        @Override
        public void onBytes(ByteBuf bytes) {
            received.writeBytes(bytes);
            bytes.release();
            if (received.readableBytes() >= 4 && received.readableBytes() - 4 == received.getInt(0)) {
                ByteBuffer frame = ByteBuffer.wrap(ByteBufUtil.getBytes(received.skipBytes(4)));
                received.clear();
                deadline.cancel();
                onLost = null;
                onFrame.accept(frame);
            }
        }

        @Override
        public void onClosed(String reason, boolean connected) {
            socket.close();
            links.remove(broker);
            deadline.cancel();
            if (onLost != null) {
                lost++;
                onLost.run();
            }
        }
    }
}
