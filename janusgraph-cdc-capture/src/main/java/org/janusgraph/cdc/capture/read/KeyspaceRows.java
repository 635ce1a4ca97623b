package org.janusgraph.cdc.capture.read;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One keyspace's rows of {@code system_schema}. The driver's own copy of the schema fails whole for a type it lacks. */
record KeyspaceRows(String name, List<Row> tables, List<Row> columns, List<Row> types) {
    record Column(String name, String type, String kind, boolean descending) {
        static final String PARTITION_KEY = "partition_key";
        static final String CLUSTERING = "clustering";
        static final String STATIC = "static";

        static Column of(Row row) {
            return new Column(
                    text(row, "column_name"),
                    text(row, "type"),
                    text(row, "kind"),
                    text(row, "clustering_order").equals("desc"));
        }
    }

    /** The columns of the partition key come first, then those of the clustering key, each in order. */
    List<Column> columnsOf(String table) {
        return columns.stream()
                .filter(row -> text(row, "table_name").equals(table))
                .sorted(Comparator.comparing((Row row) -> !text(row, "kind").equals(Column.PARTITION_KEY))
                        .thenComparing(row -> !text(row, "kind").equals(Column.CLUSTERING))
                        .thenComparingInt(row -> row.getInt("position")))
                .map(Column::of)
                .toList();
    }

    /** The same for as long as its mutations are read the same way. */
    List<String> fingerprint() {
        return Stream.of(tables, columns, types)
                .flatMap(List::stream)
                .map(Row::getFormattedContents)
                .toList();
    }

    static String text(Row row, String column) {
        return requireNonNull(row.getString(column));
    }

    static List<String> texts(Row row, String column) {
        return requireNonNull(row.getList(column, String.class));
    }
}
