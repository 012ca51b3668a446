package io.braid.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.junit.jupiter.api.Test;

class SectionsTest {
    private final ByteBuf bytes = Unpooled.buffer();

    @Test
    void knownSectionsComeBackInOrderAndUnknownOptionalOnesAreSkipped() {
        Sections.write(bytes, 1, true, Unpooled.copyInt(10));
        Sections.write(bytes, 9, false, Unpooled.copyInt(90));
        Sections.write(bytes, 65_535, false, Unpooled.EMPTY_BUFFER);
        Sections.write(bytes, 1, true, Unpooled.copyInt(11));

        List<Sections.Section> sections = Sections.read(bytes, 1, 65_535);

        assertThat(sections)
                .extracting(Sections.Section::body)
                .containsExactly(Unpooled.copyInt(10), Unpooled.EMPTY_BUFFER, Unpooled.copyInt(11));
        assertThat(Sections.only(sections, 65_535).isReadable()).isFalse();
        assertThatThrownBy(() -> Sections.only(sections, 1)).hasMessageContaining("2 sections");
    }

    @Test
    void anUnknownMandatorySectionIsRefused() {
        Sections.write(bytes, 9, true, Unpooled.copyInt(90));

        assertThatThrownBy(() -> Sections.read(bytes, 1))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("tag 9");
    }

    @Test
    void everyFlippedBitAndEveryCutIsNoticed() {
        Sections.write(bytes, 1, false, Unpooled.copyLong(1, 2));
        for (int bit = 0; bit < Byte.SIZE * bytes.writerIndex(); bit++) {
            ByteBuf flipped = bytes.copy().setByte(bit / 8, bytes.getByte(bit / 8) ^ (1 << (bit % 8)));
            ByteBuf cut = bytes.slice(0, Math.max(1, bit / 8));

            assertThatThrownBy(() -> Sections.read(flipped, 1)).isInstanceOf(MalformedException.class);
            assertThatThrownBy(() -> Sections.read(cut, 1)).isInstanceOf(MalformedException.class);
        }
    }
}
