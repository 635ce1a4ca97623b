package org.janusgraph.cdc.internal.scan;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

/** Which of the graph's indexes a scan is about, and which of those can be compared with the graph. */
public final class IndexSelection {
    private final Retrier retrier;
    private final String graphName;
    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final Elements elements;
    private final Indexes indexes;

    public IndexSelection(
            Retrier retrier,
            String graphName,
            StoredSettings stored,
            SchemaWatcher schema,
            Elements elements,
            Indexes indexes) {
        this.retrier = retrier;
        this.graphName = graphName;
        this.stored = stored;
        this.schema = schema;
        this.elements = elements;
        this.indexes = indexes;
    }

    List<ManagedIndex> all() {
        return retrier.get(schema::read).indexes();
    }

    /** After a restore that nobody noticed, what was read of a key could spoil the very scan that should mend it. */
    public void forgetTypes() {
        schema.forgetTypes();
    }

    List<ManagedIndex> select(ScanOptions options) {
        List<ManagedIndex> all = all();
        Set<String> names = all.stream().map(ManagedIndex::name).collect(Collectors.toCollection(TreeSet::new));
        if (all.isEmpty() || !names.containsAll(options.indexes())) {
            String unknown =
                    all.isEmpty() ? "" : " named " + Sets.difference(options.indexes(), names) + ". It has " + names;
            throw new CdcConfigurationException(
                    "The graph in keyspace " + graphName + " has no mixed index" + unknown + ".");
        }
        return all.stream()
                .filter(index ->
                        options.indexes().isEmpty() || options.indexes().contains(index.name()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    List<DocumentChecker> checkers(ScanOptions options) {
        List<ManagedIndex> selected = select(options);
        List<DocumentChecker> checkers = checkersOf(selected);
        Set<ManagedIndex> others =
                Sets.difference(Set.copyOf(selected), Set.copyOf(Lists.transform(checkers, checker -> checker.index)));
        if (!others.isEmpty()) {
            String problem =
                    "Only Elasticsearch and OpenSearch indexes can be compared with the graph, unlike " + others + ".";
            if (checkers.isEmpty() || !options.indexes().isEmpty()) {
                throw new CdcConfigurationException(problem);
            }
            options.progress().accept(problem);
        }
        return checkers;
    }

    List<DocumentChecker> checkersOf(List<ManagedIndex> some) {
        Set<String> managed = retrier.get(stored::managedBackingIndexes);
        return some.stream()
                .flatMap(index -> indexes
                        .reader(index)
                        .map(reader -> new DocumentChecker(
                                retrier, elements, index, reader, managed.contains(index.backingIndex())))
                        .stream())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** The backing indexes that have an index which can be compared with the graph. */
    public Set<String> comparableBackingIndexes() {
        return checkersOf(all()).stream()
                .map(checker -> checker.index.backingIndex())
                .collect(Collectors.toSet());
    }

    /** The indexes that a repair would have to leave out as things are. */
    public Set<String> unusableIndexes() {
        return checkersOf(all()).stream()
                .filter(checker -> checker.trouble().isPresent())
                .map(checker -> checker.index.name())
                .collect(Collectors.toSet());
    }

    /** The ids of those documents that are as the graph calls for. Empty if that cannot be told by reading them. */
    public Optional<Set<String>> rightDocuments(String indexName, List<String> documentIds) {
        return checkersOf(all()).stream()
                .filter(checker -> checker.index.name().equals(indexName) && !checker.isPartlyBlind())
                .findAny()
                .map(checker -> checker.rightAmong(documentIds));
    }
}
