package io.braid.internal.protocol.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrameReaderTest implements FrameReader.Handler {
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    private final List<ByteBuffer> received = new ArrayList<>();
    private boolean trusting = true;

    @Test
    void framesComeWholeHoweverTheyAreCutAndWhetherOrNotTheRoomIsUsed() {
        int roomsFilled = 0;
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            trusting = random.nextBoolean();
            received.clear();
            List<ByteBuffer> sent = new ArrayList<>();
            ByteBuf stream = Unpooled.buffer().writeLong(0);
            for (int i = 0; i < 5; i++) {
                byte[] frame = new byte[Frames.MIN_BYTES + random.nextInt(1 << random.nextInt(1, 19))];
                random.nextBytes(frame);
                sent.add(ByteBuffer.wrap(frame));
                stream.writeInt(frame.length).writeBytes(frame);
            }

            FrameReader reader = new FrameReader(allocator, this, false);
            while (stream.isReadable()) {
                int length = Math.min(stream.readableBytes(), 1 + random.nextInt(1 << random.nextInt(17)));
                ByteBuf room = reader.room();
                if (room != null && random.nextInt(4) > 0) {
                    reader.read(room.writeBytes(stream, Math.min(length, room.writableBytes())));
                    roomsFilled++;
                } else if (room != null && random.nextBoolean()) {
                    room.release();
                } else {
                    reader.read(stream.readRetainedSlice(length));
                    if (room != null) {
                        room.release();
                    }
                }
            }

            assertThat(received).as("seed %d", seed).isEqualTo(sent);
            assertThat(allocator.metric().usedDirectMemory()).isZero();
        }
        assertThat(roomsFilled).isGreaterThan(100);
    }

    @Test
    void aRoomOutlivesItsReader() {
        FrameReader reader = new FrameReader(allocator, this, false);
        reader.read(Unpooled.buffer().writeLong(0).writeInt(1 << 16));
        ByteBuf room = reader.room();

        reader.close();
        reader.read(room.writeZero(1 << 16));

        assertThat(received).isEmpty();
        assertThat(allocator.metric().usedDirectMemory()).isZero();
    }

    @Override
    public void onPreamble(long preamble) {
        assertThat(preamble).isZero();
    }

    @Override
    public void onFrame(ByteBuf frame) {
        received.add(ByteBuffer.wrap(ByteBufUtil.getBytes(frame)));
    }

    @Override
    public boolean onPartialFrame(int length) {
        return trusting;
    }
}
