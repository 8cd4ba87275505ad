//! What the machine has to offer.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Half the memory that this process may use: the machine's, or less if its control group has a limit, as containers,
/// Slurm and systemd set. It is 2 GiB where that is unknown.
pub fn default_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let own =
        sysinfo::get_current_pid().ok().filter(|_| system.total_memory() > 0).and_then(|pid| {
            let nothing = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
            system.process(pid)?.cgroup_limits()
        });
    match own.map_or(system.total_memory(), |limits| limits.total_memory) {
        0 => 2 << 30,
        total => total / 2,
    }
}
