// Delete this file once the module has another source.
