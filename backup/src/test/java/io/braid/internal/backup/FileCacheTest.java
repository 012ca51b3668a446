package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.jna.Native;
import io.braid.internal.protocol.NativeAccess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
    @Test
    void anEvictedFileLeavesMemoryAndKeepsItsBytes(@TempDir Path folder) throws IOException {
        assumeThat(Files.getFileStore(folder).type()).isIn("ext4", "xfs");
        assumeThat(NativeAccess.isAllowedFor(Native.class)).isTrue();
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        FileDisk disk = new FileDisk(folder);
        try (DiskFile file = disk.create("spare")) {
            file.write(0, ByteBuffer.wrap(bytes));
            file.sync();
        }

        disk.evict("absent", 1);
        disk.evict("spare", bytes.length);

        try (FileChannel file = FileChannel.open(folder.resolve("spare"))) {
            assertThat(file.map(FileChannel.MapMode.READ_ONLY, 0, bytes.length).isLoaded())
                    .isFalse();
        }
        assertThat(folder.resolve("spare")).hasBinaryContent(bytes);
        assertThat(disk.list()).containsExactly("spare");
    }
}
