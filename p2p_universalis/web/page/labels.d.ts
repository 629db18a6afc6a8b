// The laptop makes labels.js from web/labels.py.
declare const labels: Record<string, Record<string, string>>;
export default labels;
