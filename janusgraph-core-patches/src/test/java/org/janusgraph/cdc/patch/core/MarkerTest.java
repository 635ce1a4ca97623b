package org.janusgraph.cdc.patch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.BaseEncoding;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.junit.jupiter.api.Test;

class MarkerTest {
    /** Markers wait in Kafka across upgrades, so these bytes must parse for good. */
    @Test
    void formatOneKeepsItsBytes() {
        Marker edge = Marker.ofRelation(0x0102, 0x1008L, hex("70e0"), true).delayedBy(5);

        assertThat(edge.toColumn()).isEqualTo(hex("ffffffff 01 01 05 0000000000000102 01 0000000000001008 70e0"));
        assertThat(Marker.ofRelation(7, "ab", hex("70"), false).toColumn())
                .isEqualTo(hex("ffffffff 01 00 00 0000000000000007 02 0002 6162 70"));
        assertThat(Marker.ofVertex().delayedBy(1).toColumn()).isEqualTo(hex("ffffffff 01 00 01"));
    }

    @Property(seed = "1", tries = 300)
    void roundTrips(
            @ForAll long relationId,
            @ForAll("vertexIds") Object inVertexId,
            @ForAll @Size(min = 1, max = 1100) byte[] column,
            @ForAll boolean removed,
            @ForAll @IntRange(max = 255) int delay) {
        StaticBuffer written = Marker.ofRelation(relationId, inVertexId, StaticArrayBuffer.of(column), removed)
                .delayedBy(delay)
                .toColumn();

        Marker read = Marker.parse(written);
        assertThat(read.relationId()).isEqualTo(relationId);
        assertThat(read.inVertexId()).isEqualTo(inVertexId);
        assertThat(read.column()).isEqualTo(StaticArrayBuffer.of(Arrays.copyOf(column, Math.min(column.length, 1024))));
        assertThat(read.isColumnCut()).isEqualTo(column.length > 1024);
        assertThat(read.isRemoval()).isEqualTo(removed);
        assertThat(read.delaySeconds()).isEqualTo(delay);
    }

    @Provide
    Arbitrary<Object> vertexIds() {
        return Arbitraries.<Object>oneOf(
                        Arbitraries.longs(), Arbitraries.strings().withCharRange(' ', '~'))
                .injectNull(0.2);
    }

    @Test
    void laterFormatIsRefused() {
        assertThatThrownBy(() -> Marker.parse(hex("ffffffff 02 00 00"))).hasMessageContaining("newer worker");
    }

    private static StaticBuffer hex(String digits) {
        return StaticArrayBuffer.of(BaseEncoding.base16().lowerCase().decode(digits.replace(" ", "")));
    }
}
