package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Register;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupOnFilesTest extends BackupContract {
    @BeforeEach
    void start(@TempDir Path folder) {
        rig = new ThreadRig(folder);
    }

    @Test
    void anInterruptedStartIsNotTakenForDamage() {
        rig.fenced(Segment.of(5));
        rig.close();

        Thread.currentThread().interrupt();
        assertThatThrownBy(rig::open).hasCauseInstanceOf(ClosedByInterruptException.class);

        assertThat(Thread.interrupted()).isTrue();
        rig.restart();
        assertThat(rig.backup.loss()).isEqualTo(Register.Loss.NOTHING);
    }

    @Test
    void aRestoreReplacesADamagedFileUnderItsOpenHandle(@TempDir Path otherFolder) throws IOException {
        Segment segment = rig.sealed(Segment.of(5, "a", "b"));
        rig.flipBit(segment.file(true), segment.position(1));
        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.DAMAGED);

        try (Rig peer = new ThreadRig(otherFolder)) {
            peer.store(segment);
            rig.sources.put(1, peer.backup.endpoint(rig.core));
            rig.restore(segment).response();
        }

        assertThat(rig.values(segment.readLane())).containsExactly("a", "b");
        assertThat(rig.files()).containsExactly(segment.file(true));
    }

    @Test
    void aWriteMayHaveMorePartsThanOneSystemCallTakes() {
        Segment segment = new Segment(Segment.LOG, 1);
        CompositeByteBuf payload = Unpooled.compositeBuffer(Integer.MAX_VALUE).addComponent(true, segment.entries());
        for (int entry = 1; entry < 3000; entry++) {
            payload.addComponent(true, segment.chunk(entry, "v").entries(entry, entry + 1));
        }

        rig.call(segment.write(1, 0, false, false), payload).response();

        assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries());
    }
}
