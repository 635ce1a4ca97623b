package org.janusgraph.cdc.internal.storage;

import java.util.List;

/** Some columns of every row in a range, a page at a time. A page that fails can be asked for again. */
public interface CellScan {
    boolean hasNext();

    /** In the range's order of rows, and within a row in column order. A row can go on in the next page. */
    List<Cell> next();
}
