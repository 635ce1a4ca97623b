package org.janusgraph.cdc.cli;

import com.google.common.base.Strings;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.audit.Report;

/** A report for people. */
final class ReportTable {
    private ReportTable() {}

    static String of(Report report) {
        int width = report.indexes().stream().mapToInt(String::length).reduce("index".length(), Math::max);
        StringBuilder text = new StringBuilder(row(width, "index", Report.Count::label));
        report.indexes()
                .forEach(index -> text.append(
                        row(width, index, count -> String.format(Locale.ROOT, "%,d", report.count(index, count)))));
        for (String index : report.indexes()) {
            report.examples(index)
                    .forEach(example -> text.append("  ")
                            .append(index)
                            .append(": ")
                            .append(JanusGraphCdc.printable(example.toString()))
                            .append('\n'));
        }
        return text.toString();
    }

    private static String row(int width, String first, Function<Report.Count, String> cell) {
        return Strings.padEnd(first, width, ' ')
                + Stream.of(Report.Count.values())
                        .map(count -> Strings.padStart(cell.apply(count), 12, ' '))
                        .collect(Collectors.joining())
                + "\n";
    }
}
