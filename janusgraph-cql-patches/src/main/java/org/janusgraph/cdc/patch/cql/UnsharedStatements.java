package org.janusgraph.cdc.patch.cql;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;

/**
 * Gives a store write statements that nobody can have prepared before CDC was on: Cassandra shares them by their text.
 * This takes no right to alter the table, but helps only this instance.
 */
final class UnsharedStatements {

    private static final String MARK = "/* cdc ";

    private UnsharedStatements() {}

    static void prepare(CqlSession session, KeyColumnValueStore store, long alteredAt) {
        try {
            for (String field : List.of("deleteColumn", "insertColumn", "insertColumnWithTTL")) {
                PreparedStatement shared = (PreparedStatement) FieldUtils.readField(store, field, true);
                if (shared != null && !shared.getQuery().startsWith(MARK)) {
                    FieldUtils.writeField(
                            store, field, session.prepare(MARK + alteredAt + " */ " + shared.getQuery()), true);
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
