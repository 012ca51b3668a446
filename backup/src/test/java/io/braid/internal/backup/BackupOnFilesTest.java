package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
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
