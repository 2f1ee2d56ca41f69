/** The functions that a query may call: the pure ones that SQLite 3.39, which runs it, has. */
export const ALLOWED_FUNCTIONS: ReadonlySet<string> = new Set(
  `abs char coalesce format glob hex ifnull iif instr length like likelihood likely lower ltrim max min nullif printf
   quote random randomblob replace round rtrim sign sqlite_version substr substring trim typeof unicode unlikely upper
   zeroblob

   avg count group_concat sum total

   row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value

   date time datetime julianday unixepoch strftime current_date current_time current_timestamp

   acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 mod pi pow power
   radians sin sinh sqrt tan tanh trunc

   json json_array json_array_length json_extract json_insert json_object json_patch json_quote json_remove
   json_replace json_set json_type json_valid json_group_array json_group_object -> ->>

   match bm25 highlight snippet`.split(/\s+/),
);

export const ALLOWED_TABLE_FUNCTIONS = ['json_each', 'json_tree'];
