import type { SchemaField } from 'favilla';
import type { Json, Place } from '../document/json.ts';

/** One value in the inspector, with what the schema says of it. */
export interface Slot {
  field: SchemaField;
  place: Place;
  label: string;
  /** As the file has it, so undefined if it is left out. */
  value: Json | undefined;
  /** It is one of a list or of a set of names, and not a field of a record. */
  isItem?: boolean;
  /** Given if it decides which other fields its record has. */
  retype?: (type: string) => void;
}
