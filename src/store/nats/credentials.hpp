#pragma once

#include <filesystem>

struct __natsOptions;

namespace wreckon::store::nats {

/// Has the client sign in with a `.creds` file, which it reads again at each connection. `file`
/// must outlive the client. Throws std::runtime_error if the file is not such a one now.
void use_credentials(__natsOptions* settings, const std::filesystem::path& file);

}  // namespace wreckon::store::nats
