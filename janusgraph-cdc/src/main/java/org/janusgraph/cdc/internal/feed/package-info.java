/** The change feed: turns cells into events that other systems can read. It touches no index. */
package org.janusgraph.cdc.internal.feed;
