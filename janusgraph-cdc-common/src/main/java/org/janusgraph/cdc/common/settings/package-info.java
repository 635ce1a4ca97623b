/** Settings: declared once, read from a file, and checked. */
package org.janusgraph.cdc.common.settings;
