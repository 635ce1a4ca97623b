/** What a {@code CdcEventDecoder} returns. */
package org.janusgraph.cdc.decode;
