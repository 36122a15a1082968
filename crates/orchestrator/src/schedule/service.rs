//! The entry that has the system keep the daemon running. The daemon keeps the time itself, so no entry holds one.

use std::path::Path;

use domain::evidence::Hash;
use publisher::channels::escape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    Systemd,
    Launchd,
    TaskScheduler,
}

pub struct Service {
    /// Where the manager looks for it, from the home folder.
    pub usual_folder: &'static str,
    pub file_name: String,
    pub bytes: Vec<u8>,
    manager: Manager,
    name: String,
}

impl Service {
    /// `program` and `desk` are absolute. Each desk gets an entry of its own.
    pub fn new(manager: Manager, program: &Path, desk: &Path) -> Self {
        let name = name(desk);
        let [program, desk] = [program, desk].map(Path::to_string_lossy);
        let (usual_folder, ending, bytes) = match manager {
            Manager::Systemd => (".config/systemd/user", "service", unit(&program, &desk).into()),
            Manager::Launchd => ("Library/LaunchAgents", "plist", agent(&name, &program, &desk).into()),
            Manager::TaskScheduler => {
                ("", "xml", task(&program, &desk).encode_utf16().flat_map(u16::to_le_bytes).collect())
            }
        };
        Self { usual_folder, file_name: format!("{name}.{ending}"), bytes, manager, name }
    }

    /// The commands that start it, once it is saved as `file`.
    pub fn start_commands(&self, file: &Path) -> Vec<String> {
        let file = file.display();
        match self.manager {
            Manager::Systemd => {
                vec![format!("systemctl --user enable --now \"{file}\""), "loginctl enable-linger".into()]
            }
            Manager::Launchd => vec![format!("launchctl bootstrap gui/$(id -u) \"{file}\"")],
            Manager::TaskScheduler => vec![format!("schtasks /Create /TN {} /XML \"{file}\"", self.name)],
        }
    }
}

fn name(desk: &Path) -> String {
    let folder =
        desk.file_name().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    format!("dawnbrief-{folder}-{:.6}", Hash::of(&[desk.as_os_str().as_encoded_bytes()]).0)
}

fn unit(program: &str, desk: &str) -> String {
    let quoted = |word: &str| word.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('%', "%%");
    // Variables are expanded in arguments, but not in the program's own path.
    let (program, desk) = (quoted(program), quoted(desk).replace('$', "$$"));
    format!(
        r#"[Unit]
Description=dawnbrief morning brief
StartLimitIntervalSec=0

[Service]
ExecStart="{program}" --desk "{desk}" schedule run
Restart=always
RestartSec=10
NoNewPrivileges=yes
UMask=0077

[Install]
WantedBy=default.target
"#
    )
}

fn agent(name: &str, program: &str, desk: &str) -> String {
    let (program, desk) = (escape(program), escape(desk));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{name}</string>
  <key>ProgramArguments</key>
  <array>
    <string>{program}</string>
    <string>--desk</string><string>{desk}</string>
    <string>schedule</string><string>run</string>
  </array>
  <key>KeepAlive</key><true/>
  <key>StandardErrorPath</key><string>{desk}/schedule.log</string>
</dict>
</plist>
"#
    )
}

/// The trigger repeats, and is ignored while the daemon runs, which restarts one that has died.
fn task(program: &str, desk: &str) -> String {
    // A backslash before the closing quote would escape it.
    let (program, desk) = (escape(program), escape(desk.trim_end_matches('\\')));
    format!(
        r#"{BYTE_ORDER_MARK}<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT5M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>--desk "{desk}" schedule run</Arguments>
    </Exec>
  </Actions>
</Task>
"#,
        BYTE_ORDER_MARK = '\u{feff}'
    )
}
