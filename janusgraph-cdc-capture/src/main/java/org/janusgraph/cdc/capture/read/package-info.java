/** Has the connector turn the commit log into records, with the right schema and no error overlooked. */
package org.janusgraph.cdc.capture.read;
