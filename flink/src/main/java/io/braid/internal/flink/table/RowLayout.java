package io.braid.internal.flink.table;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Which physical columns are in a record's key, and which in its value.
 *
 * @param keyType with the prefix taken off its fields' names
 */
record RowLayout(RowType physical, int[] keyColumns, DataType keyType, int[] valueColumns, DataType valueType) {
    static RowLayout of(TableOptions options, DataType physicalType) {
        boolean keyed = options.has(TableOptions.KEY_FORMAT);
        boolean apart = options.get(TableOptions.VALUE_FIELDS) == TableOptions.ValueFields.EXCEPT_KEY;
        options.requireExactlyIf(keyed, "a 'key.format'", TableOptions.KEY_FIELDS);
        options.allowOnlyIf(keyed || !apart, "a 'key.format'", TableOptions.VALUE_FIELDS);
        options.allowOnlyIf(apart, "'value.fields-include' = 'EXCEPT_KEY'", TableOptions.KEY_FIELDS_PREFIX);

        List<String> columns = DataType.getFieldNames(physicalType);
        List<String> keyFields = options.find(TableOptions.KEY_FIELDS).orElse(List.of());
        String prefix = options.find(TableOptions.KEY_FIELDS_PREFIX).orElse("");
        options.apply(TableOptions.KEY_FIELDS, fields -> checkKeyFields(fields, columns, prefix));

        List<DataType> types = DataType.getFieldDataTypes(physicalType);
        DataType keyType = DataTypes.ROW(keyFields.stream()
                        .map(field ->
                                DataTypes.FIELD(field.substring(prefix.length()), types.get(columns.indexOf(field))))
                        .toList())
                .notNull();
        int[] valueColumns = IntStream.range(0, columns.size())
                .filter(column -> !apart || !keyFields.contains(columns.get(column)))
                .toArray();
        return new RowLayout(
                (RowType) physicalType.getLogicalType(),
                keyFields.stream().mapToInt(columns::indexOf).toArray(),
                keyType,
                valueColumns,
                Projection.of(valueColumns).project(physicalType));
    }

    boolean valueHasAllColumns() {
        return valueColumns.length == physical.getFieldCount();
    }

    private static void checkKeyFields(List<String> fields, List<String> columns, String prefix) {
        if (fields.isEmpty()) {
            throw new IllegalArgumentException("It names no column.");
        }
        for (String field : fields) {
            if (!columns.contains(field)) {
                throw new IllegalArgumentException("'" + field + "' is none of the physical columns " + columns
                        + ". Put semicolons between names.");
            }
            if (fields.indexOf(field) != fields.lastIndexOf(field)) {
                throw new IllegalArgumentException("It names '" + field + "' twice.");
            }
            if (!field.startsWith(prefix) || field.equals(prefix)) {
                throw new IllegalArgumentException("'" + field + "' is not a name after the prefix '" + prefix + "'.");
            }
        }
    }
}
