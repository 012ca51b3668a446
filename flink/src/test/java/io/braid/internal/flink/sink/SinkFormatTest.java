package io.braid.internal.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.braid.client.TransactionToken;
import io.braid.internal.flink.VersionedFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.UUID;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.Test;

class SinkFormatTest {
    @Test
    void anyStateComesBackAndDamageIsReported() throws IOException {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            int parallelism = 1 + random.nextInt(32_768);
            check(
                    SinkFormat.ATTEMPT,
                    new Attempt(ids(random), random.nextInt(parallelism), parallelism, uuid(random)),
                    random);
            check(SinkFormat.TOKEN, TransactionToken.parse(uuid(random) + ":" + random.nextLong(1, 1L << 59)), random);
        }
    }

    @Test
    void versionOneStaysReadable() throws IOException {
        HexFormat hex = HexFormat.of();
        UUID id = new UUID(5, 6);

        assertThat(SinkFormat.ATTEMPT.deserialize(
                        1, hex.parseHex("000170" + "00000002" + "00000003" + "00000000000000050000000000000006")))
                .isEqualTo(new Attempt(new TransactionalIds("p"), 2, 3, id));
        assertThat(SinkFormat.TOKEN.deserialize(1, hex.parseHex("0003633a37"))).hasToString("c:7");
        assertThat(Note.parse("Flink job 00000000000000020000000000000001,"
                        + " attempt 00000000-0000-0005-0000-000000000006, checkpoint 17"))
                .isEqualTo(new Note(JobID.fromHexString("00000000000000020000000000000001"), id, 17));
        assertThatIOException()
                .isThrownBy(() -> SinkFormat.TOKEN.deserialize(2, new byte[0]))
                .withMessageContaining("version 2");
    }

    @Test
    void anyNoteComesBackAndAnIdHasOnePrefix() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            Note note =
                    new Note(new JobID(random.nextLong(), random.nextLong()), uuid(random), random.nextLong(1L << 59));
            assertThat(Note.parse(note.text())).isEqualTo(note);
            assertThat(Note.parse(note.text().substring(1 + random.nextInt(100))))
                    .isNull();

            TransactionalIds own = ids(random);
            TransactionalIds other = ids(random);
            int index = random.nextInt(12);
            assertThat(own.indexOf(own.idOf(index))).isEqualTo(index);
            assertThat(other.indexOf(own.idOf(index))).isEqualTo(other.equals(own) ? index : TransactionalIds.FOREIGN);
        }
    }

    private static <T> void check(VersionedFormat<T> format, T state, Random random) throws IOException {
        byte[] bytes = format.serialize(state);
        assertThat(format.deserialize(format.getVersion(), bytes)).isEqualTo(state);
        for (int length : new int[] {random.nextInt(bytes.length), bytes.length + 1}) {
            assertThatIOException()
                    .isThrownBy(() -> format.deserialize(1, Arrays.copyOf(bytes, length)))
                    .withMessageContaining("damaged");
        }
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        try {
            assertThat(format.deserialize(1, bytes)).isNotEqualTo(state);
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("damaged");
        }
    }

    private static TransactionalIds ids(Random random) {
        StringBuilder prefix = new StringBuilder();
        random.ints(1 + random.nextInt(3), 0, 4).forEach(pick -> prefix.append("é/01".charAt(pick)));
        return new TransactionalIds(prefix.toString());
    }

    private static UUID uuid(Random random) {
        return new UUID(random.nextLong(), random.nextLong());
    }
}
