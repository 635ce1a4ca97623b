/** What {@code CdcFeed} delivers. */
package org.janusgraph.cdc.feed;
