package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.wire.Wire;
import io.braid.node.EmbeddedCluster;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends a real node what no client would, beside a producer that must not notice. */
class BadBytesTest {
    private static EmbeddedCluster cluster;
    private static Braid braid;
    private static Producer bystander;
    private static long nextOffset;

    @BeforeAll
    static void start() {
        cluster = EmbeddedCluster.start(1, Map.of("node.cores", "3"));
        braid = Braid.connect(cluster.servers());
        braid.admin().createStream("bystander", StreamConfig.defaults());
        bystander = braid.producer().build();
    }

    @AfterAll
    static void stop() {
        braid.close();
        cluster.close();
    }

    @AfterEach
    void theBystanderIsStillServed() {
        assertThat(bystander.send("bystander", new byte[1]).join().offset()).isEqualTo(nextOffset++);
    }

    @Test
    void anHttpRequestGetsAnHttpAnswerThatSaysWhatThePortIs() throws IOException {
        ByteBuf request = Unpooled.copiedBuffer("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", StandardCharsets.US_ASCII);
        assertThat(exchange(request)).startsWith("HTTP/1.1 400").contains("does not speak HTTP");
    }

    @ParameterizedTest
    @ValueSource(ints = {Limits.MAX_FRAME_BYTES + 1, -1, 0})
    void aFrameOfAnImpossibleLengthIsRefusedBeforeItsBytesCome(int length) throws IOException {
        assertThat(exchange(greeting().writeInt(length))).contains("outside the limits of 10 bytes and 36 MiB");
    }

    @Test
    void aCutOffFrameIsNotCarriedOut() throws IOException {
        ByteBuf bytes =
                frame(greeting(), 1, MessageType.LOOKUP_STREAMS.code(), new LookupStreams(List.of("bystander")));
        assertThat(exchange(bytes.writerIndex(bytes.writerIndex() - 3))).doesNotContain("bystander");
    }

    @Test
    void aMessageThatIsShorterThanItSaysIsRefused() throws IOException {
        ByteBuf bytes = greeting()
                .writeInt(10)
                .writeInt(1)
                .writeShort(MessageType.FETCH.code())
                .writeInt(500);
        assertThat(exchange(bytes)).contains("cannot read the request");
    }

    @Test
    void anUnknownRequestOrVersionIsRefusedByNumber() throws IOException {
        assertThat(exchange(frame(greeting(), 1, 999, Done.DONE).writeInt(0))).contains("requests of type 999");
        assertThat(exchange(greeting().setShort(6, 2))).contains("protocol version 1, not 2");
    }

    @Test
    void aCallerThatExpectsAnotherClusterIsTurnedAway() throws IOException {
        assertThat(exchange(frame(preamble(), 0, 0, new Hello(true, "another", 0))))
                .contains("belongs to cluster");
    }

    @Test
    void randomRequestBodiesNeverStopTheNode() throws IOException {
        Random random = new Random(1);
        List<Request<?>> samples = List.of(
                new Produce(List.of(new Produce.Section(1, 1, 200))),
                new Fetch(1, 1, 0, new long[] {LaneId.of(1, 0)}, new long[] {0}, 1000, 0),
                new FindOffsets(1, new long[] {LaneId.of(1, 0)}, 5),
                new CreateStreams(1, List.of("made"), new StreamSpec(1, 1, 1, Durability.FSYNC, 0, 1 << 20, 0)),
                new ListStreams("", "", 10),
                new LookupStreams(List.of("bystander")));
        for (int i = 0; i < 600; i++) {
            Request<?> sample = samples.get(i % samples.size());
            ByteBuf bytes = greeting();
            int start = bytes.writerIndex();
            frame(bytes, 1, MessageType.of(sample).code(), sample).writeZero(200);
            bytes.setByte(random.nextInt(start + 10, bytes.writerIndex() - 200), random.nextInt());
            bytes.setInt(start, bytes.writerIndex() - start - Integer.BYTES);
            assertThat(exchange(bytes.writeInt(0))).startsWith("BRAID");
        }
    }

    private static ByteBuf preamble() {
        return Unpooled.buffer()
                .writeBytes("BRAID\0".getBytes(StandardCharsets.US_ASCII))
                .writeShort(1);
    }

    private static ByteBuf greeting() {
        return frame(preamble(), 0, 0, new Hello(false, "", Hello.ANY_NODE));
    }

    private static ByteBuf frame(ByteBuf out, int callId, int kind, Object message) {
        int start = out.writerIndex();
        Wire.write(out.writeInt(0).writeInt(callId).writeShort(kind), message);
        return out.setInt(start, out.writerIndex() - start - Integer.BYTES);
    }

    /** Returns all that the node sends before it hangs up. */
    private static String exchange(ByteBuf bytes) throws IOException {
        Address address = Address.parse(cluster.servers());
        try (Socket socket = new Socket(address.host(), address.port())) {
            socket.getOutputStream().write(ByteBufUtil.getBytes(bytes));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }
}
