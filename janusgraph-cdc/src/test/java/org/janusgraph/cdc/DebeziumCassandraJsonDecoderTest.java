package org.janusgraph.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.junit.jupiter.api.Test;

class DebeziumCassandraJsonDecoderTest {
    /** From Debezium 3.4.1: two inserts, a cell, row, range and absent-cell delete, and a TTL write. */
    private static final List<String[]> REAL = realRecords();

    private static final List<String> EXPECTED = List.of(
            "AAAAAAAADBU= Ag== AAFggA== shapes.edgestore",
            "4AAAAAAAAIA= cOA= ILAQnMCg8w== shapes.edgestore",
            "4AAAAAAAAIA= cOA= null shapes.edgestore",
            "AAAAAAAAAIA= null null shapes.edgestore",
            "AAAAAAAAAIA= null null shapes.edgestore",
            "AAAAAAAAAIA= /wECAwQ= null shapes.edgestore",
            "AAAAAAAAAIA= /w== AQ== shapes.edgestore");

    private final CdcEventDecoder decoder = new DebeziumCassandraJsonDecoder();

    @Test
    void realRecordsDecode() {
        assertThat(REAL).map(record -> decode(record[0], record[1])).isEqualTo(EXPECTED);
    }

    @Test
    void schemaWrappedRecordsDecodeAlike() {
        assertThat(REAL).map(record -> decode(wrap(record[0]), wrap(record[1]))).isEqualTo(EXPECTED);
    }

    @Test
    void valueStandsInForAMissingOrForeignKey() {
        assertThat(REAL).map(record -> decode(null, record[1])).isEqualTo(EXPECTED);
        assertThat(REAL).map(record -> decode("Struct{key=x}", record[1])).isEqualTo(EXPECTED);
    }

    @Test
    void snapshotRowsAreWritesUnderEitherOp() {
        for (String op : List.of("i", "r", "c")) {
            String value = REAL.get(0)[1]
                    .replace("\"op\":\"i\"", "\"op\":\"" + op + "\"")
                    .replace("\"snapshot\":\"false\"", "\"snapshot\":\"true\"");
            assertThat(decode(REAL.get(0)[0], value)).isEqualTo(EXPECTED.get(0));
        }
    }

    @Test
    void recordWithNoValueIsTheDeletionOfItsKey() {
        assertThat(decode(REAL.get(1)[0], null)).isEqualTo("4AAAAAAAAIA= cOA= null null.null");
        assertThat(decoder.decode(null, null)).isNull();
    }

    @Test
    void scyllaRecordsDecodeInBothOutputFormats() {
        String source = "'source':{'keyspace_name':'ks','table_name':'edgestore'}";
        for (String cell : List.of("'AQ=='", "{'value':'AQ=='}")) {
            String image = "{'key':'AAE=','column1':'cOA=','value':" + cell + "}";
            for (String key : Arrays.asList("{'key':'AAE=','column1':'cOA='}", null)) {
                assertThat(decode(key, "{'before':null,'after':" + image + "," + source + ",'op':'c'}"))
                        .isEqualTo("AAE= cOA= AQ== ks.edgestore");
                assertThat(decode(key, "{'after':" + image + ",'before':{'value':'Ag=='}," + source + ",'op':'u'}"))
                        .isEqualTo("AAE= cOA= AQ== ks.edgestore");
                assertThat(decode(key, "{'before':" + image + ",'after':null," + source + ",'op':'d'}"))
                        .isEqualTo("AAE= cOA= null ks.edgestore");
            }
        }
        assertThat(decode("{'key':'AAE='}", "{'before':{'key':'AAE='},'after':null," + source + ",'op':'d'}"))
                .isEqualTo("AAE= null null ks.edgestore");
    }

    @Test
    void deepNestingIsRefusedQuickly() {
        assertThatThrownBy(() -> decode(null, "{'after':" + "[".repeat(1_000_000)))
                .isInstanceOf(UnreadableException.class);
    }

    @Test
    void errorsNeverQuoteTheRecord() {
        assertThatThrownBy(() -> decode(null, "{'after': secret}"))
                .isInstanceOf(UnreadableException.class)
                .hasMessageNotContaining("secret");
    }

    @Property(seed = "1")
    void arbitraryBytesAreDecodedOrUnreadable(@ForAll byte[] key, @ForAll byte[] value) {
        assertDecodedOrUnreadable(key, value);
    }

    @Property(seed = "2", tries = 3000)
    void damagedRecordsAreDecodedOrUnreadable(
            @ForAll @IntRange(max = 6) int which,
            @ForAll @IntRange(max = 1000) int at,
            @ForAll byte noise,
            @ForAll boolean cut) {
        byte[] value = bytes(REAL.get(which)[1]);
        value[at % value.length] = noise;
        assertDecodedOrUnreadable(null, cut ? Arrays.copyOf(value, at % value.length) : value);
    }

    @Property(seed = "3", tries = 300)
    void anyCellRoundTrips(@ForAll byte[] row, @ForAll byte[] column, @ForAll byte[] value) {
        String after = String.format(
                "{'key':{'value':'%s'},'column1':{'value':'%s'},'value':{'value':'%s'}}",
                text(row), text(column), text(value));
        assertThat(decode(null, "{'op':'i','after':" + after + "}"))
                .isEqualTo(text(row) + " " + text(column) + " " + text(value) + " null.null");
    }

    private void assertDecodedOrUnreadable(byte[] key, byte[] value) {
        Throwable thrown = catchThrowable(() -> describe(decoder.decode(key, value)));
        assertThat(thrown == null || thrown instanceof UnreadableException)
                .as("%s", thrown)
                .isTrue();
    }

    private String decode(String key, String value) {
        return describe(decoder.decode(bytes(key), bytes(value)));
    }

    private static String describe(CellEvent event) {
        return text(event.row()) + " " + text(event.column()) + " " + text(event.value()) + " " + event.keyspace() + "."
                + event.table();
    }

    private static String wrap(String json) {
        return "{'schema':{'type':'struct','fields':[{'type':'bytes','field':'key'}],'name':'x'},'payload':" + json
                + "}";
    }

    private static byte[] bytes(String json) {
        return json == null ? null : json.replace('\'', '"').getBytes(UTF_8);
    }

    private static String text(byte[] blob) {
        return blob == null ? "null" : Base64.getEncoder().encodeToString(blob);
    }

    private static List<String[]> realRecords() {
        try {
            return Lists.transform(
                    Resources.readLines(Resources.getResource("debezium-records.tsv"), UTF_8),
                    line -> line.split("\t", 2));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
