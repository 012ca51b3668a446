package io.braid.internal.flink.table;

import java.io.Serializable;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Where the fields of a format's row are among the columns of a table's row. */
final class Columns implements Serializable {
    private static final long serialVersionUID = 1;

    private final int[] columns;
    private final RowData.FieldGetter[] fromFormat;
    private final RowData.FieldGetter[] fromTable;

    Columns(RowType table, int[] columns) {
        this.columns = columns;
        this.fromFormat = new RowData.FieldGetter[columns.length];
        this.fromTable = new RowData.FieldGetter[columns.length];
        for (int field = 0; field < columns.length; field++) {
            // Formats put null even in a field that is NOT NULL.
            LogicalType type = table.getTypeAt(columns[field]).copy(true);
            fromFormat[field] = RowData.createFieldGetter(type, field);
            fromTable[field] = RowData.createFieldGetter(type, columns[field]);
        }
    }

    void scatter(RowData formatRow, GenericRowData tableRow) {
        for (int field = 0; field < columns.length; field++) {
            tableRow.setField(columns[field], fromFormat[field].getFieldOrNull(formatRow));
        }
    }

    RowData gather(RowData tableRow, RowKind kind) {
        GenericRowData formatRow = new GenericRowData(kind, columns.length);
        for (int field = 0; field < columns.length; field++) {
            formatRow.setField(field, fromTable[field].getFieldOrNull(tableRow));
        }
        return formatRow;
    }
}
