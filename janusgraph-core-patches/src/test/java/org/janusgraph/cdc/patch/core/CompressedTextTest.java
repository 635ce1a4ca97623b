package org.janusgraph.cdc.patch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.io.UncheckedIOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.janusgraph.diskstorage.ReadBuffer;
import org.janusgraph.diskstorage.ScanBuffer;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.WriteBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.WriteByteBuffer;
import org.janusgraph.graphdb.database.serialize.attribute.StringSerializer;
import org.junit.jupiter.api.Test;

/** Through the woven serializer, as a graph reads. */
class CompressedTextTest {
    private static final String TEXT = "Grüße \uD83D\uDE00 ".repeat(3_000);

    private final StringSerializer strings = new StringSerializer();

    @Property(seed = "1", tries = 40)
    void readsWhatTheStockCodeReadsAndStopsWhereItStops(
            @ForAll @StringLength(min = 1, max = 2_000) String piece,
            @ForAll @IntRange(min = 16_001, max = 400_000) int length) {
        String text = piece.repeat(length / piece.length() + 1);
        WriteBuffer out = new WriteByteBuffer(16).putLong(1).putInt(2);
        strings.write(out, text);
        StaticBuffer written = out.putInt(3).getStaticBuffer();
        StaticBuffer cell = written.subrange(Long.BYTES, written.length() - Long.BYTES);

        for (ScanBuffer in : new ScanBuffer[] {cell.asReadBuffer(), usersOwn(cell.asReadBuffer())}) {
            assertThat(in.getInt()).isEqualTo(2);
            assertThat(strings.read(in)).isEqualTo(text);
            assertThat(in.getInt()).isEqualTo(3);
        }
    }

    @Test
    void aCutValueIsNotReadOnIntoTheNextCell() {
        StaticBuffer whole = stored();

        assertThatThrownBy(
                        () -> strings.read(whole.subrange(0, whole.length() - 1).asReadBuffer()))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aWrongChecksumIsNoticed() {
        byte[] damaged = stored().as(StaticBuffer.ARRAY_FACTORY);
        damaged[damaged.length - 8] ^= 1;

        assertThatThrownBy(() -> strings.read(StaticArrayBuffer.of(damaged).asReadBuffer()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("Corrupt GZIP trailer");
    }

    private StaticBuffer stored() {
        WriteBuffer out = new WriteByteBuffer(16);
        strings.write(out, TEXT);
        return out.getStaticBuffer();
    }

    private static ScanBuffer usersOwn(ReadBuffer cell) {
        return Reflection.newProxy(ScanBuffer.class, (proxy, method, arguments) -> method.invoke(cell, arguments));
    }
}
