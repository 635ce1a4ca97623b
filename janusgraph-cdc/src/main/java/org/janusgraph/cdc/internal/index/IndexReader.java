package org.janusgraph.cdc.internal.index;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** What one mixed index holds, for comparing it with the graph. It throws as {@link IndexWriter} does. */
public interface IndexReader {
    IndexAdmin admin();

    /**
     * What the index would hold after a write of that document.
     *
     * @param of this index, or one of another graph that shares its store
     */
    StoredDocument expected(Document document, ManagedIndex of);

    /** The documents of the first few ids, in their order, with every write that has finished. */
    List<StoredDocument> fetchFirst(List<String> documentIds);

    /** With every write that has finished. */
    long count();

    /** Into how many slices a listing is best divided. */
    int slices();

    List<String> randomIds(int count);

    /** Every id of one slice, from 0, a page at a time. */
    void forEachId(int slice, int slices, int pageSize, Consumer<List<String>> sink);

    /** Documents of one slice for as long as the sink returns true, if that is much cheaper than fetching them by id. */
    default void preview(int slice, int slices, BiPredicate<String, StoredDocument> sink) {}

    default IngestEffects ingestEffects() {
        return new IngestEffects() {};
    }
}
