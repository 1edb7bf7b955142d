#pragma once

namespace wreckon::store {

/// The name of a SQLite file system in which a database's name is the number of an open descriptor,
/// since SQLite's own cannot open a file that has no name. It neither locks nor syncs, and the
/// database must have no rollback journal.
const char* descriptor_vfs();

}  // namespace wreckon::store
