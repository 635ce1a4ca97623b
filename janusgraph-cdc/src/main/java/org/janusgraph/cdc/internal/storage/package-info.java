/** The storage port: cells by row and column, below JanusGraph's transactions and caches. */
package org.janusgraph.cdc.internal.storage;
