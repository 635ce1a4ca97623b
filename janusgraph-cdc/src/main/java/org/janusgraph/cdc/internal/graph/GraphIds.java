package org.janusgraph.cdc.internal.graph;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.List;
import java.util.function.Supplier;
import org.janusgraph.cdc.patch.core.RelationDelimiter;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.relations.RelationIdentifier;
import org.janusgraph.util.encoding.LongEncoding;
import org.janusgraph.util.stats.NumberUtil;

/** A graph's ids, as row keys and as text. The text has the writers' delimiter, which need not be this JVM's. */
public final class GraphIds extends IDManager {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9').or(CharMatcher.inRange('a', 'z'));

    private volatile String delimiter = RelationIdentifier.TOSTRING_DELIMITER;
    private volatile boolean delimiterKnown = RelationDelimiter.isSet();

    public GraphIds(int maxPartitions) {
        super(NumberUtil.getPowerOf2(maxPartitions));
    }

    void useDelimiter(String ofWriters) {
        delimiter = ofWriters;
        delimiterKnown = true;
    }

    /** Stock writers store no delimiter, so then it is the one that most of their documents have. */
    public void learnDelimiter(Supplier<List<String>> someDocumentIds) {
        if (!delimiterKnown) {
            Multiset<String> found = HashMultiset.create();
            someDocumentIds.get().stream().filter(GraphIds::isRelation).forEach(id -> found.add(delimiterIn(id)));
            Multisets.copyHighestCountFirst(found).stream().findFirst().ifPresent(this::useDelimiter);
        }
    }

    /** @param id what an element's {@code id()} returns */
    public String documentId(Object id) {
        if (!(id instanceof RelationIdentifier)) {
            return IndexRecordUtil.id2Name(id);
        }
        RelationIdentifier relation = (RelationIdentifier) id;
        String text = LongEncoding.encode(relation.getRelationId())
                + delimiter
                + documentId(relation.getOutVertexId())
                + delimiter
                + LongEncoding.encode(relation.getTypeId());
        return relation.getInVertexId() == null ? text : text + delimiter + documentId(relation.getInVertexId());
    }

    /** The reverse of {@link #documentId}, whatever the delimiter. */
    public static Object parseDocumentId(String text) {
        String delimiter = delimiterIn(text);
        if (delimiter.isEmpty()) {
            return IndexRecordUtil.name2Id(text);
        }
        List<String> parts = Splitter.on(delimiter).splitToList(text);
        Preconditions.checkArgument(parts.size() == 3 || parts.size() == 4, "not the id of an element");
        return new RelationIdentifier(
                IndexRecordUtil.name2Id(parts.get(1)),
                LongEncoding.decode(parts.get(2)),
                LongEncoding.decode(parts.get(0)),
                parts.size() == 4 ? IndexRecordUtil.name2Id(parts.get(3)) : null);
    }

    /** No vertex id may hold the delimiter, so text that does is a relation's id as Gremlin prints it. */
    public boolean hasDelimiter(String text) {
        return text.contains(delimiter);
    }

    private static boolean isRelation(String documentId) {
        try {
            return parseDocumentId(documentId) instanceof RelationIdentifier;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /** A relation's id begins with a number, and the delimiter follows. A vertex's has none. */
    private static String delimiterIn(String documentId) {
        int end = DIGIT.negate().indexIn(documentId);
        return end > 0 ? documentId.substring(end, end + 1) : "";
    }
}
