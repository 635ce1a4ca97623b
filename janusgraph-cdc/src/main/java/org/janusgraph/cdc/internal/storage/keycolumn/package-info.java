/** The storage adapter for every other back end. */
package org.janusgraph.cdc.internal.storage.keycolumn;
