/** Writes whole documents to an index, so that an older read never wins. */
package org.janusgraph.cdc.write;
